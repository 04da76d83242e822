"""Takes over the table that the portal's migrations made and renamed."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("portal", "0002_hand_over_tables")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="ExampleRows",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("model", models.CharField(max_length=100)),
                        ("after", models.BigIntegerField()),
                        ("last", models.BigIntegerField()),
                    ],
                ),
            ]
        )
    ]
