import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
        ("standards", "0002_search"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("ends_on", models.DateField(blank=True, null=True, verbose_name="End of the transition")),
                ("fingerprint", models.TextField(editable=False)),
                ("uncompared", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "assessment",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaigns.audit",
                        verbose_name="Transition assessment",
                    ),
                ),
                (
                    "new",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="standards.standard",
                        verbose_name="New edition",
                    ),
                ),
                (
                    "old",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="standards.standard",
                        verbose_name="Old edition",
                    ),
                ),
            ],
            options={
                "verbose_name": "Comparison of editions",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("old", models.JSONField(default=list, editable=False)),
                ("new", models.JSONField(default=list, editable=False)),
                ("old_names", models.TextField(blank=True, verbose_name="Old edition")),
                ("new_names", models.TextField(blank=True, verbose_name="New edition")),
                (
                    "change",
                    models.CharField(
                        choices=[
                            ("changed", "Changed"),
                            ("added", "Added"),
                            ("removed", "Removed"),
                            ("split", "Split"),
                            ("merged", "Merged"),
                            ("same", "Same"),
                        ],
                        max_length=10,
                        verbose_name="Change",
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("text", "From the two texts"),
                            ("guess", "A guess: the texts are only faintly alike"),
                            ("title", "From the titles alone; the texts were not compared"),
                            ("map", "From the shipped map; the texts were not compared"),
                            ("number", "The same edition, paired by number"),
                            ("remainder", "Left over from a correction"),
                            ("person", "Corrected by a person"),
                        ],
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0, editable=False)),
                ("moved", models.BooleanField(default=False, editable=False)),
                ("note", models.TextField(blank=True, verbose_name="What it means for us")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "To confirm"),
                            ("confirmed", "Confirmed"),
                            ("recheck", "Changed since it was confirmed"),
                        ],
                        default="proposed",
                        max_length=10,
                        verbose_name="Status",
                    ),
                ),
                ("confirmed_on", models.DateField(editable=False, null=True)),
                ("digest", models.CharField(editable=False, max_length=64)),
                (
                    "comparison",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="editions.comparison",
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
            ],
            options={
                "verbose_name": "Link between clauses",
                "ordering": ["position"],
            },
        ),
        migrations.AddConstraint(
            model_name="comparison",
            constraint=models.UniqueConstraint(fields=("old", "new"), name="compared_once"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(fields=["comparison", "position"], name="editions_li_compari_96d912_idx"),
        ),
    ]
