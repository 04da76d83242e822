from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("registers", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="obligation",
            name="earlier_ticks",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
