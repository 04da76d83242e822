import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("actions", "0001_initial"),
        ("evidence", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Absence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name": "Management review",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Input",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("earlier_actions", "Actions from earlier reviews"),
                            ("context", "Changes in internal and external issues"),
                            ("obligations", "Changes in interested parties’ needs and in compliance obligations"),
                            ("aspects", "Changes in significant aspects"),
                            ("risks", "Changes in risks and opportunities"),
                            ("objectives", "How far the objectives were achieved"),
                            ("nonconformities", "Nonconformities and corrective actions"),
                            ("monitoring", "Monitoring results"),
                            ("compliance", "Compliance with obligations"),
                            ("audits", "Audit results"),
                            ("resources", "Whether resources are enough"),
                            ("communications", "Communications and complaints"),
                            ("improvement", "Opportunities to improve"),
                        ],
                        editable=False,
                        max_length=20,
                    ),
                ),
                ("text", models.TextField(blank=True, verbose_name="Report")),
                ("frozen", models.JSONField(editable=False, null=True)),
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
                        verbose_name="Reported by",
                    ),
                ),
            ],
            options={
                "verbose_name": "Review input",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name": "Management review",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=50)),
                ("rows", models.JSONField()),
                (
                    "input",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listings", to="reviews.input"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("title", models.CharField(max_length=200, verbose_name="Name")),
                (
                    "state",
                    models.CharField(
                        choices=[("preparing", "In preparation"), ("approved", "Approved")],
                        default="preparing",
                        max_length=10,
                        verbose_name="Status",
                    ),
                ),
                ("starts_on", models.DateField(verbose_name="First day of the period reviewed")),
                ("ends_on", models.DateField(verbose_name="Last day of the period reviewed")),
                ("held_on", models.DateField(verbose_name="Day of the meeting")),
                ("held_at", models.TimeField(blank=True, null=True, verbose_name="Time of the meeting")),
                ("place", models.CharField(blank=True, max_length=200, verbose_name="Place")),
                ("purpose", models.TextField(blank=True, verbose_name="Purpose")),
                (
                    "other_attendees",
                    models.TextField(
                        blank=True, help_text="People without an account, one a line.", verbose_name="Other attendees"
                    ),
                ),
                ("inputs_due", models.DateField(blank=True, null=True, verbose_name="Inputs due by")),
                ("minutes", models.TextField(blank=True, verbose_name="Minutes")),
                (
                    "conclusion",
                    models.TextField(blank=True, verbose_name="Conclusion on suitability, adequacy and effectiveness"),
                ),
                ("improvements", models.TextField(blank=True, verbose_name="Decisions on improvement")),
                ("changes", models.TextField(blank=True, verbose_name="Changes to the system, and resources")),
                ("missed_objectives", models.TextField(blank=True, verbose_name="Action on missed objectives")),
                ("integration", models.TextField(blank=True, verbose_name="Integration with the business")),
                ("strategy", models.TextField(blank=True, verbose_name="Implications for strategy")),
                ("prepared_on", models.DateField(default=django.utils.timezone.localdate, editable=False)),
                ("approved_on", models.DateField(editable=False, null=True)),
                (
                    "absent",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        through="reviews.Absence",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Absent",
                    ),
                ),
                ("actions", models.ManyToManyField(editable=False, related_name="reviews", to="actions.action")),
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
                    "attendees",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        through="reviews.Invitation",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Attendees",
                    ),
                ),
                (
                    "chair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Chair",
                    ),
                ),
                (
                    "prepared_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "Management review",
                "ordering": ["-held_on", "-id"],
            },
        ),
        migrations.AddField(
            model_name="invitation",
            name="review",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.review"),
        ),
        migrations.AddField(
            model_name="input",
            name="review",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, related_name="inputs", to="reviews.review"
            ),
        ),
        migrations.AddField(
            model_name="absence",
            name="review",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.review"),
        ),
        migrations.AddConstraint(
            model_name="input",
            constraint=models.UniqueConstraint(fields=("review", "topic"), name="one_input_a_topic"),
        ),
    ]
