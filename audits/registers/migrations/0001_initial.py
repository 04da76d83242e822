import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("actions", "0001_initial"),
        ("campaigns", "0001_initial"),
        ("evidence", "0001_initial"),
        ("standards", "0002_search"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ScoringRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("factors", models.JSONField(default=dict, verbose_name="Factors")),
                ("order", models.JSONField(default=list, editable=False)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("sum", "Sum of the factors"),
                            ("product", "Product of the factors"),
                            ("first_by_largest", "First factor × the largest of the others"),
                        ],
                        default="sum",
                        max_length=20,
                        verbose_name="Total score",
                    ),
                ),
                ("threshold", models.FloatField(blank=True, null=True, verbose_name="Significant from a total of")),
                (
                    "any_highest",
                    models.BooleanField(
                        default=False, verbose_name="Significant when any factor has its highest score"
                    ),
                ),
            ],
            options={
                "verbose_name": "Scoring rule",
            },
        ),
        migrations.CreateModel(
            name="Article",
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
                "verbose_name": "Compliance obligation",
            },
        ),
        migrations.CreateModel(
            name="Objective",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("remarks", models.TextField(blank=True, verbose_name="Remarks")),
                ("review_on", models.DateField(blank=True, db_index=True, null=True, verbose_name="Next review")),
                ("entered_on", models.DateField(default=django.utils.timezone.localdate, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("objective", "Environmental objective"), ("monitoring", "Monitored value")],
                        default="objective",
                        max_length=10,
                        verbose_name="Kind",
                    ),
                ),
                ("name", models.CharField(max_length=300, verbose_name="Objective or monitoring point")),
                ("indicator", models.CharField(blank=True, max_length=300, verbose_name="Indicator")),
                (
                    "direction",
                    models.CharField(
                        choices=[
                            ("≤", "≤ At most"),
                            ("≥", "≥ At least"),
                            ("<", "< Below"),
                            (">", "> Above"),
                            ("~", "~ Between two values"),
                        ],
                        default="≤",
                        max_length=1,
                        verbose_name="Direction",
                    ),
                ),
                ("target", models.FloatField(blank=True, null=True, verbose_name="Target or limit")),
                (
                    "lowest",
                    models.FloatField(
                        blank=True,
                        help_text="Only for a range, such as pH 6 ~ 9.",
                        null=True,
                        verbose_name="Lower limit",
                    ),
                ),
                ("unit", models.CharField(blank=True, max_length=50, verbose_name="Unit")),
                (
                    "frequency",
                    models.CharField(
                        choices=[
                            ("month", "Monthly"),
                            ("quarter", "Quarterly"),
                            ("half", "Every half year"),
                            ("year", "Yearly"),
                            ("day", "By date of measurement"),
                        ],
                        default="month",
                        max_length=10,
                        verbose_name="Frequency",
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("each", "Every value"),
                            ("mean", "Average of the values"),
                            ("sum", "Total of twelve months"),
                            ("last", "Latest value"),
                        ],
                        default="each",
                        max_length=4,
                        verbose_name="Judged by",
                    ),
                ),
                ("measures", models.TextField(blank=True, verbose_name="How it will be achieved")),
                ("starts_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="Start date")),
                (
                    "due",
                    models.DateField(
                        blank=True, help_text="Leave empty if it is ongoing.", null=True, verbose_name="Due date"
                    ),
                ),
                ("earlier_targets", models.JSONField(default=list, editable=False)),
                ("actions", models.ManyToManyField(editable=False, related_name="objectives", to="actions.action")),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave empty for the whole firm.",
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
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "Objective or monitored value",
                "verbose_name_plural": "Objectives and monitoring",
                "ordering": ["-kind", "id"],
            },
        ),
        migrations.CreateModel(
            name="Obligation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("remarks", models.TextField(blank=True, verbose_name="Remarks")),
                ("review_on", models.DateField(blank=True, db_index=True, null=True, verbose_name="Next review")),
                ("entered_on", models.DateField(default=django.utils.timezone.localdate, editable=False)),
                ("name", models.CharField(max_length=300, verbose_name="Name")),
                ("number", models.CharField(blank=True, max_length=200, verbose_name="Document number")),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        help_text="Such as law, standard, permit or customer requirement.",
                        max_length=100,
                        verbose_name="Category",
                    ),
                ),
                ("issuer", models.CharField(blank=True, max_length=200, verbose_name="Issued by")),
                ("issued_on", models.DateField(blank=True, null=True, verbose_name="Issued on")),
                ("effective_on", models.DateField(blank=True, null=True, verbose_name="In force from")),
                ("requirements", models.TextField(blank=True, verbose_name="What applies to us")),
                ("ended_on", models.DateField(blank=True, null=True, verbose_name="No longer in force from")),
                (
                    "articles",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        through="registers.Article",
                        to="standards.clause",
                        verbose_name="Articles that apply",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave empty for the whole firm.",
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
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Owner",
                    ),
                ),
                (
                    "replaced_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replaces",
                        to="registers.obligation",
                        verbose_name="Replaced by",
                    ),
                ),
                (
                    "standard",
                    models.ForeignKey(
                        blank=True,
                        help_text="Import its PDF under Standards, then choose it here to tick the articles that apply.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="standards.standard",
                        verbose_name="Full text",
                    ),
                ),
            ],
            options={
                "verbose_name": "Compliance obligation",
                "verbose_name_plural": "Compliance obligations",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="evaluation", to="campaigns.item"
                    ),
                ),
                (
                    "obligation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evaluations",
                        to="registers.obligation",
                    ),
                ),
            ],
            options={
                "verbose_name": "Compliance evaluation",
            },
        ),
        migrations.AddField(
            model_name="article",
            name="obligation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="registers.obligation"
            ),
        ),
        migrations.CreateModel(
            name="Aspect",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("remarks", models.TextField(blank=True, verbose_name="Remarks")),
                ("review_on", models.DateField(blank=True, db_index=True, null=True, verbose_name="Next review")),
                ("entered_on", models.DateField(default=django.utils.timezone.localdate, editable=False)),
                ("activity", models.CharField(blank=True, max_length=300, verbose_name="Activity, product or service")),
                ("name", models.CharField(max_length=300, verbose_name="Environmental aspect")),
                ("impact", models.CharField(blank=True, max_length=300, verbose_name="Environmental impact")),
                ("stage", models.CharField(blank=True, max_length=100, verbose_name="Life-cycle stage")),
                (
                    "tense",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("P", "Past"),
                            ("N", "Present"),
                            ("F", "Future"),
                            ("PN", "Past、Present"),
                            ("PF", "Past、Future"),
                            ("NF", "Present、Future"),
                            ("PNF", "Past、Present、Future"),
                        ],
                        max_length=3,
                        verbose_name="Time",
                    ),
                ),
                (
                    "condition",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("N", "Normal"),
                            ("A", "Abnormal"),
                            ("E", "Emergency"),
                            ("NA", "Normal、Abnormal"),
                            ("NE", "Normal、Emergency"),
                            ("AE", "Abnormal、Emergency"),
                            ("NAE", "Normal、Abnormal、Emergency"),
                        ],
                        max_length=3,
                        verbose_name="Condition",
                    ),
                ),
                (
                    "reach",
                    models.CharField(
                        blank=True,
                        choices=[("C", "Control"), ("I", "Influence"), ("CI", "Control、Influence")],
                        max_length=2,
                        verbose_name="Control or influence",
                    ),
                ),
                ("scores", models.JSONField(default=dict, verbose_name="Scores")),
                (
                    "override",
                    models.CharField(
                        blank=True,
                        choices=[("yes", "Significant"), ("no", "Not significant")],
                        max_length=3,
                        verbose_name="Direct judgement",
                    ),
                ),
                ("override_reason", models.TextField(blank=True, verbose_name="Reason for the judgement")),
                ("controls", models.TextField(blank=True, verbose_name="Controls")),
                (
                    "identified_on",
                    models.DateField(default=django.utils.timezone.localdate, verbose_name="Identified on"),
                ),
                ("retired_on", models.DateField(blank=True, null=True, verbose_name="No longer exists from")),
                ("total", models.FloatField(editable=False, null=True)),
                ("significant", models.BooleanField(default=False, verbose_name="Significant")),
                ("undecided", models.BooleanField(default=True, editable=False)),
                ("turned_on", models.JSONField(default=list, editable=False)),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave empty for the whole firm.",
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
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "Environmental aspect",
                "verbose_name_plural": "Environmental aspects",
                "ordering": [models.OrderBy(models.F("department_id"), nulls_first=True), "id"],
                "indexes": [models.Index(fields=["significant", "department"], name="registers_a_signifi_0ec070_idx")],
            },
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(editable=False)),
                ("value", models.FloatField(verbose_name="Value")),
                ("note", models.CharField(blank=True, max_length=300, verbose_name="Remarks")),
                (
                    "objective",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="readings",
                        to="registers.objective",
                    ),
                ),
            ],
            options={
                "verbose_name": "Value",
                "ordering": ["day"],
                "constraints": [models.UniqueConstraint(fields=("objective", "day"), name="one_value_a_period")],
            },
        ),
    ]
