import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("evidence", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FormSetting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("key", models.CharField(editable=False, max_length=50, unique=True)),
                ("code", models.CharField(max_length=40, verbose_name="Form code")),
                ("revision", models.CharField(default="A/0", max_length=20, verbose_name="Form version")),
            ],
            options={
                "verbose_name": "Form",
            },
        ),
        migrations.CreateModel(
            name="Filing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("key", models.CharField(editable=False, max_length=50)),
                ("record_id", models.BigIntegerField(editable=False)),
                ("issue", models.PositiveSmallIntegerField(default=0, editable=False)),
                (
                    "department",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                    ),
                ),
                (
                    "evidence",
                    models.ManyToManyField(blank=True, editable=False, related_name="+", to="evidence.evidence"),
                ),
            ],
            options={
                "verbose_name": "Signed copy",
                "indexes": [models.Index(fields=["key", "record_id"], name="binder_fili_key_c105d0_idx")],
            },
        ),
        migrations.CreateModel(
            name="Issue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=50)),
                ("record_id", models.BigIntegerField()),
                ("number", models.PositiveSmallIntegerField()),
                ("language", models.CharField(max_length=10)),
                ("filename", models.CharField(max_length=255)),
                ("word", models.FileField(upload_to="")),
                ("page", models.FileField(upload_to="")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name": "Issued report",
                "ordering": ["-number"],
                "constraints": [
                    models.UniqueConstraint(fields=("key", "record_id", "number", "language"), name="issued_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Template",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-hans", "简体中文"), ("en", "English")], max_length=10, verbose_name="Language"
                    ),
                ),
                ("file", models.FileField(editable=False, upload_to="")),
                ("filename", models.CharField(max_length=255, verbose_name="File name")),
                (
                    "setting",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="templates",
                        to="binder.formsetting",
                    ),
                ),
            ],
            options={
                "verbose_name": "Word template",
                "constraints": [
                    models.UniqueConstraint(fields=("setting", "language"), name="one_template_a_language")
                ],
            },
        ),
    ]
