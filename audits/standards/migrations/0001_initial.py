import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Standard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("title", models.TextField(blank=True, verbose_name="Title")),
                ("translations", models.JSONField(default=dict, editable=False)),
                ("code", models.CharField(max_length=200, verbose_name="Code")),
                ("key", models.CharField(editable=False, max_length=400, unique=True)),
                (
                    "system",
                    models.CharField(
                        blank=True,
                        choices=[("Q", "Quality"), ("E", "Environment"), ("S", "Health and safety")],
                        max_length=1,
                        verbose_name="Management system",
                    ),
                ),
                ("outline", models.CharField(blank=True, editable=False, max_length=50)),
                ("language", models.CharField(blank=True, editable=False, max_length=10)),
                ("file", models.FileField(blank=True, editable=False, upload_to="")),
                ("filename", models.CharField(blank=True, max_length=255, verbose_name="Source PDF")),
                ("page_sizes", models.JSONField(default=list, editable=False)),
                ("page_problems", models.JSONField(default=list, editable=False)),
                ("dropped", models.JSONField(default=dict, editable=False)),
            ],
            options={
                "verbose_name": "Standard",
                "ordering": ["key"],
            },
        ),
        migrations.CreateModel(
            name="Clause",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("title", models.TextField(blank=True, verbose_name="Title")),
                ("translations", models.JSONField(default=dict, editable=False)),
                ("number", models.CharField(blank=True, max_length=40, verbose_name="Clause number")),
                ("level", models.PositiveSmallIntegerField(default=1, editable=False)),
                ("position", models.PositiveIntegerField(default=0, editable=False)),
                ("body", models.TextField(blank=True, verbose_name="Text")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("clause", "Clause"),
                            ("term", "Term"),
                            ("annex", "Normative annex"),
                            ("informative", "Informative annex"),
                            ("matter", "Foreword or other unnumbered matter"),
                        ],
                        default="clause",
                        max_length=12,
                        verbose_name="Kind",
                    ),
                ),
                ("page", models.PositiveIntegerField(blank=True, null=True, verbose_name="Source page")),
                ("last_page", models.PositiveIntegerField(editable=False, null=True)),
                ("boxes", models.JSONField(default=list, editable=False)),
                ("ocr", models.BooleanField(default=False, editable=False)),
                ("doubtful", models.BooleanField(default=False, verbose_name="Needs checking")),
                ("edited", models.BooleanField(default=False, editable=False)),
                ("as_read", models.CharField(blank=True, editable=False, max_length=32)),
                (
                    "parent",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="children",
                        to="standards.clause",
                    ),
                ),
                (
                    "standard",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clauses",
                        to="standards.standard",
                    ),
                ),
            ],
            options={
                "verbose_name": "Clause",
                "ordering": ["standard_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("text_zh", models.TextField(blank=True, verbose_name="Question (Chinese)")),
                ("text_en", models.TextField(blank=True, verbose_name="Question (English)")),
                (
                    "evidence_zh",
                    models.CharField(blank=True, max_length=300, verbose_name="Typical evidence (Chinese)"),
                ),
                (
                    "evidence_en",
                    models.CharField(blank=True, max_length=300, verbose_name="Typical evidence (English)"),
                ),
                (
                    "clauses",
                    models.ManyToManyField(related_name="questions", to="standards.clause", verbose_name="Clauses"),
                ),
            ],
            options={
                "verbose_name": "Question",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.FileField(upload_to="")),
                ("filename", models.CharField(max_length=255)),
                ("extraction", models.JSONField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="standards.standard",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="clause",
            index=models.Index(fields=["standard", "position"], name="standards_c_standar_3b9064_idx"),
        ),
        migrations.AddIndex(
            model_name="clause",
            index=models.Index(fields=["standard", "number"], name="standards_c_standar_d576cf_idx"),
        ),
    ]
