import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Evidence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("holder_model", models.CharField(editable=False, max_length=60)),
                ("file", models.FileField(db_index=True, editable=False, upload_to="")),
                ("filename", models.CharField(max_length=255, verbose_name="File name")),
                ("size", models.PositiveBigIntegerField(editable=False)),
                ("is_picture", models.BooleanField(default=False, editable=False)),
                ("caption", models.CharField(blank=True, max_length=300, verbose_name="Caption")),
                ("dated", models.DateField(blank=True, null=True, verbose_name="Date of the evidence")),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("token", models.CharField(blank=True, editable=False, max_length=64, null=True, unique=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "Evidence",
                "ordering": ["id"],
            },
        ),
    ]
