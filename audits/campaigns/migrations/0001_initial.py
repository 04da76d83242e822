import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("actions", "0001_initial"),
        ("evidence", "0001_initial"),
        ("standards", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("internal", "Internal audit"),
                            ("gap", "Gap analysis"),
                            ("compliance", "Compliance evaluation"),
                        ],
                        default="internal",
                        max_length=10,
                        verbose_name="Kind",
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="Name")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "In progress"), ("closed", "Awaiting approval"), ("approved", "Approved")],
                        default="open",
                        max_length=10,
                        verbose_name="Status",
                    ),
                ),
                ("starts_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="First day")),
                ("ends_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="Last day")),
                ("objectives", models.TextField(blank=True, verbose_name="Audit objectives")),
                ("scope", models.TextField(blank=True, verbose_name="Audit scope")),
                ("other_criteria", models.TextField(blank=True, verbose_name="Other criteria")),
                ("summary", models.TextField(blank=True, verbose_name="Summary")),
                ("disagreements", models.TextField(blank=True, verbose_name="Unresolved disagreements")),
                ("conclusion", models.TextField(blank=True, verbose_name="Audit conclusion")),
                ("distribution", models.TextField(blank=True, verbose_name="Distribution list")),
                ("closed_on", models.DateField(editable=False, null=True)),
                ("approved_on", models.DateField(editable=False, null=True)),
                (
                    "approved_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "leader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Audit leader",
                    ),
                ),
                (
                    "team",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL, verbose_name="Audit team"
                    ),
                ),
            ],
            options={
                "verbose_name": "Audit",
                "ordering": ["-starts_on", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "clause",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="standards.clause"
                    ),
                ),
            ],
            options={
                "verbose_name": "Checklist row",
            },
        ),
        migrations.CreateModel(
            name="Criterion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.audit"
                    ),
                ),
                (
                    "standard",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="standards.standard"
                    ),
                ),
            ],
            options={
                "verbose_name": "Audit",
            },
        ),
        migrations.AddField(
            model_name="audit",
            name="standards",
            field=models.ManyToManyField(
                related_name="+", through="campaigns.Criterion", to="standards.standard", verbose_name="Standards"
            ),
        ),
        migrations.CreateModel(
            name="Exemption",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField(verbose_name="Reason")),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exemptions", to="campaigns.audit"
                    ),
                ),
                (
                    "auditor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.department"
                    ),
                ),
            ],
            options={
                "verbose_name": "Auditing one’s own department",
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("year", models.PositiveSmallIntegerField(editable=False)),
                ("serial", models.PositiveIntegerField(editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("nonconforming", "Nonconformity"), ("observation", "Observation")],
                        default="nonconforming",
                        max_length=15,
                        verbose_name="Kind",
                    ),
                ),
                (
                    "grade",
                    models.CharField(
                        blank=True, choices=[("minor", "Minor"), ("major", "Major")], max_length=5, verbose_name="Grade"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("internal", "Internal audit"),
                            ("compliance", "Compliance evaluation"),
                            ("external", "External audit"),
                            ("complaint", "Complaint"),
                            ("incident", "Incident"),
                            ("other", "Other"),
                        ],
                        max_length=10,
                        verbose_name="Source",
                    ),
                ),
                ("reference", models.TextField(blank=True, editable=False)),
                ("requirement", models.TextField(blank=True, verbose_name="Requirement")),
                ("fact", models.TextField(verbose_name="What was found")),
                ("raised_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="Date")),
                ("due", models.DateField(verbose_name="Close by")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("raised", "To be confirmed"),
                            ("disputed", "Disputed"),
                            ("confirmed", "Confirmed"),
                            ("closed", "Closed"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="raised",
                        max_length=10,
                        verbose_name="Status",
                    ),
                ),
                ("dispute", models.TextField(blank=True, verbose_name="The department’s objection")),
                ("ruling", models.TextField(blank=True, verbose_name="The auditor’s reply")),
                ("confirmed_on", models.DateField(editable=False, null=True)),
                ("correction", models.TextField(blank=True, verbose_name="Correction")),
                ("cause", models.TextField(blank=True, verbose_name="Cause")),
                ("similar_cases", models.TextField(blank=True, verbose_name="Similar cases")),
                (
                    "method",
                    models.CharField(
                        blank=True,
                        choices=[("paper", "On paper"), ("site", "On site")],
                        max_length=5,
                        verbose_name="How it was verified",
                    ),
                ),
                ("verification", models.TextField(blank=True, verbose_name="Verification")),
                ("closed_on", models.DateField(editable=False, null=True)),
                ("actions", models.ManyToManyField(editable=False, related_name="findings", to="actions.action")),
                ("answered_by", models.ManyToManyField(editable=False, related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "audit",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="findings",
                        to="campaigns.audit",
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "confirmed_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                        verbose_name="Department",
                    ),
                ),
                (
                    "evidence",
                    models.ManyToManyField(blank=True, editable=False, related_name="+", to="evidence.evidence"),
                ),
                (
                    "raised_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "Finding",
                "ordering": ["-year", "-serial"],
            },
        ),
        migrations.CreateModel(
            name="FindingCitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "clause",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="standards.clause"
                    ),
                ),
                (
                    "finding",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="citations", to="campaigns.finding"
                    ),
                ),
            ],
            options={
                "verbose_name": "Finding",
            },
        ),
        migrations.AddField(
            model_name="finding",
            name="clauses",
            field=models.ManyToManyField(
                blank=True,
                related_name="+",
                through="campaigns.FindingCitation",
                to="standards.clause",
                verbose_name="Clauses",
            ),
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("position", models.PositiveIntegerField(editable=False)),
                ("reference", models.TextField(blank=True, editable=False)),
                ("title", models.TextField(blank=True, editable=False)),
                ("requirement", models.TextField(blank=True, editable=False)),
                ("question", models.TextField(verbose_name="Question")),
                ("evidence_type", models.TextField(blank=True, verbose_name="Evidence type")),
                ("hint", models.TextField(blank=True, editable=False)),
                ("notes", models.TextField(blank=True, verbose_name="What was seen")),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("conforming", "Conforming"),
                            ("nonconforming", "Nonconforming"),
                            ("observation", "Observation"),
                            ("partial", "Partly met"),
                            ("not_applicable", "Not applicable"),
                        ],
                        max_length=15,
                        verbose_name="Verdict",
                    ),
                ),
                ("recorded_at", models.DateTimeField(editable=False, null=True)),
                (
                    "actions",
                    models.ManyToManyField(blank=True, editable=False, related_name="gaps", to="actions.action"),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="campaigns.audit",
                    ),
                ),
                (
                    "clauses",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        through="campaigns.Citation",
                        to="standards.clause",
                        verbose_name="Clauses",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                        verbose_name="Department",
                    ),
                ),
                (
                    "evidence",
                    models.ManyToManyField(blank=True, editable=False, related_name="+", to="evidence.evidence"),
                ),
                (
                    "recorded_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "Checklist row",
                "ordering": ["department_id", "position", "id"],
            },
        ),
        migrations.AddField(
            model_name="finding",
            name="item",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="findings",
                to="campaigns.item",
            ),
        ),
        migrations.AddField(
            model_name="citation",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="citations", to="campaigns.item"
            ),
        ),
        migrations.CreateModel(
            name="Programme",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                (
                    "year",
                    models.PositiveSmallIntegerField(
                        unique=True,
                        validators=[
                            django.core.validators.MinValueValidator(1996),
                            django.core.validators.MaxValueValidator(2200),
                        ],
                        verbose_name="Year",
                    ),
                ),
                ("purpose", models.TextField(blank=True, verbose_name="Purpose")),
                ("scope", models.TextField(blank=True, verbose_name="Audit scope")),
                ("other_criteria", models.TextField(blank=True, verbose_name="Other criteria")),
                ("prepared_on", models.DateField(editable=False, null=True)),
                ("approved_on", models.DateField(editable=False, null=True)),
                (
                    "approved_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "prepared_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL, verbose_name="Audit team"
                    ),
                ),
            ],
            options={
                "verbose_name": "Annual programme",
                "ordering": ["-year"],
            },
        ),
        migrations.CreateModel(
            name="PlannedMonth",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.PositiveSmallIntegerField()),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.department"
                    ),
                ),
                (
                    "programme",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="months", to="campaigns.programme"
                    ),
                ),
            ],
            options={
                "verbose_name": "Annual programme",
            },
        ),
        migrations.CreateModel(
            name="ProgrammeCriterion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "programme",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.programme"
                    ),
                ),
                (
                    "standard",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="standards.standard"
                    ),
                ),
            ],
            options={
                "verbose_name": "Annual programme",
            },
        ),
        migrations.AddField(
            model_name="programme",
            name="standards",
            field=models.ManyToManyField(
                blank=True,
                related_name="+",
                through="campaigns.ProgrammeCriterion",
                to="standards.standard",
                verbose_name="Standards",
            ),
        ),
        migrations.CreateModel(
            name="Responsibility",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("owns", "▲ Owns"), ("supports", "△ Supports")],
                        max_length=10,
                        verbose_name="Responsibility",
                    ),
                ),
                (
                    "clause",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="standards.clause"
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.department"
                    ),
                ),
            ],
            options={
                "verbose_name": "Responsibility matrix",
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("day", models.DateField(verbose_name="Date")),
                ("starts", models.TimeField(verbose_name="From")),
                ("ends", models.TimeField(verbose_name="Until")),
                ("activity", models.CharField(blank=True, max_length=200, verbose_name="Activity")),
                ("escort", models.CharField(blank=True, max_length=100, verbose_name="Escort")),
                (
                    "audit",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sessions",
                        to="campaigns.audit",
                    ),
                ),
                (
                    "auditor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Auditor",
                    ),
                ),
                (
                    "clauses",
                    models.ManyToManyField(blank=True, related_name="+", to="standards.clause", verbose_name="Clauses"),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                        verbose_name="Department",
                    ),
                ),
            ],
            options={
                "verbose_name": "Schedule",
                "ordering": ["day", "starts", "id"],
            },
        ),
        migrations.AddConstraint(
            model_name="criterion",
            constraint=models.UniqueConstraint(fields=("audit", "standard"), name="criterion_once"),
        ),
        migrations.AddIndex(
            model_name="audit",
            index=models.Index(fields=["starts_on"], name="campaigns_a_starts__8e82d7_idx"),
        ),
        migrations.AddConstraint(
            model_name="exemption",
            constraint=models.UniqueConstraint(fields=("audit", "auditor", "department"), name="one_reason"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(fields=["raised_on"], name="campaigns_f_raised__3100c5_idx"),
        ),
        migrations.AddConstraint(
            model_name="finding",
            constraint=models.UniqueConstraint(fields=("year", "serial"), name="finding_number"),
        ),
        migrations.AddConstraint(
            model_name="finding",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "withdrawn"), _negated=True), fields=("item",), name="one_finding_a_row"
            ),
        ),
        migrations.AddConstraint(
            model_name="plannedmonth",
            constraint=models.UniqueConstraint(fields=("programme", "department", "month"), name="planned_once"),
        ),
        migrations.AddConstraint(
            model_name="responsibility",
            constraint=models.UniqueConstraint(fields=("clause", "department"), name="one_role_a_cell"),
        ),
    ]
