from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("common", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="version",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
