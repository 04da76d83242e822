from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="key",
            field=models.CharField(blank=True, max_length=200, null=True, unique=True),
        ),
    ]
