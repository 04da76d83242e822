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
            name="Action",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("description", models.TextField(verbose_name="What is to be done")),
                ("due", models.DateField(verbose_name="Due date")),
                ("origin", models.CharField(editable=False, max_length=300)),
                ("origin_url", models.CharField(editable=False, max_length=200)),
                ("verified_with_origin", models.BooleanField(default=False, editable=False)),
                ("created_on", models.DateField(default=django.utils.timezone.localdate, editable=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "To do"), ("done", "Done, to be verified"), ("verified", "Verified")],
                        default="open",
                        max_length=10,
                        verbose_name="Status",
                    ),
                ),
                ("result", models.TextField(blank=True, verbose_name="What was done")),
                ("done_on", models.DateField(editable=False, null=True)),
                ("verification", models.TextField(blank=True, verbose_name="Verification")),
                ("verified_on", models.DateField(editable=False, null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        editable=False,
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
                    "done_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "evidence",
                    models.ManyToManyField(blank=True, editable=False, related_name="+", to="evidence.evidence"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Owner",
                    ),
                ),
                (
                    "verified_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("worked_by", models.ManyToManyField(editable=False, related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "verbose_name": "Action",
                "ordering": ["due", "id"],
                "indexes": [models.Index(fields=["state", "due"], name="actions_act_state_126373_idx")],
            },
        ),
    ]
