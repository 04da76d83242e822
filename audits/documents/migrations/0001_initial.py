import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("code", models.CharField(blank=True, max_length=60, verbose_name="Document code")),
                ("title", models.CharField(max_length=200, verbose_name="Document title")),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                        verbose_name="Owning department",
                    ),
                ),
            ],
            options={
                "verbose_name": "Own document",
                "ordering": ["code", "title", "id"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("label", models.CharField(blank=True, max_length=30, verbose_name="Version")),
                ("is_current", models.BooleanField(default=False, verbose_name="Current version")),
                ("file", models.FileField(db_index=True, editable=False, upload_to="")),
                ("filename", models.CharField(max_length=255, verbose_name="File name")),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "added_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="documents.document",
                    ),
                ),
            ],
            options={
                "verbose_name": "Version of a document",
                "ordering": ["-is_current", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Section",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("level", models.PositiveSmallIntegerField()),
                ("number", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("page", models.PositiveIntegerField(null=True)),
                ("digest", models.CharField(db_index=True, max_length=32)),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sections", to="documents.revision"
                    ),
                ),
            ],
            options={
                "verbose_name": "Section",
                "ordering": ["revision_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("family", models.CharField(db_index=True, max_length=40)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("typed", models.TextField()),
                ("context", models.TextField()),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="documents.section"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("holder_model", models.CharField(editable=False, max_length=60)),
                ("holder_id", models.BigIntegerField(editable=False)),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="citations", to="documents.section"
                    ),
                ),
            ],
            options={
                "verbose_name": "Citation of an own document",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.FileField(blank=True, upload_to="")),
                ("filename", models.CharField(max_length=255)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("new", "New document"),
                            ("newer", "New version; the old one is kept"),
                            ("older", "Kept as an earlier version"),
                            ("clash", "New document, but another has the same code"),
                            ("same", "Already here"),
                            ("refused", "Not read"),
                        ],
                        max_length=10,
                    ),
                ),
                ("cause", models.TextField(blank=True)),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.revision",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("document",), name="one_current"
            ),
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.UniqueConstraint(fields=("holder_model", "holder_id", "section"), name="cited_once"),
        ),
    ]
