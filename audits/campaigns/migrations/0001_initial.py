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
                        choices=[("internal", "内部审核"), ("gap", "差距分析"), ("compliance", "合规性评价")],
                        default="internal",
                        max_length=10,
                        verbose_name="类别",
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="名称")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "进行中"), ("closed", "待批准"), ("approved", "已批准")],
                        default="open",
                        max_length=10,
                        verbose_name="状态",
                    ),
                ),
                ("starts_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="开始日期")),
                ("ends_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="结束日期")),
                ("objectives", models.TextField(blank=True, verbose_name="审核目的")),
                ("scope", models.TextField(blank=True, verbose_name="审核范围")),
                ("other_criteria", models.TextField(blank=True, verbose_name="其他准则")),
                ("summary", models.TextField(blank=True, verbose_name="审核综述")),
                ("disagreements", models.TextField(blank=True, verbose_name="未解决的分歧")),
                ("conclusion", models.TextField(blank=True, verbose_name="审核结论")),
                ("distribution", models.TextField(blank=True, verbose_name="分发范围")),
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
                        verbose_name="审核组长",
                    ),
                ),
                (
                    "team",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL, verbose_name="审核组成员"
                    ),
                ),
            ],
            options={
                "verbose_name": "审核",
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
                "verbose_name": "检查项",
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
                "verbose_name": "审核",
            },
        ),
        migrations.AddField(
            model_name="audit",
            name="standards",
            field=models.ManyToManyField(
                related_name="+", through="campaigns.Criterion", to="standards.standard", verbose_name="标准"
            ),
        ),
        migrations.CreateModel(
            name="Exemption",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField(verbose_name="理由")),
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
                "verbose_name": "审核本部门",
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
                        choices=[("nonconforming", "不符合"), ("observation", "观察项")],
                        default="nonconforming",
                        max_length=15,
                        verbose_name="类别",
                    ),
                ),
                (
                    "grade",
                    models.CharField(
                        blank=True, choices=[("minor", "一般"), ("major", "严重")], max_length=5, verbose_name="等级"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("internal", "内部审核"),
                            ("compliance", "合规性评价"),
                            ("external", "外部审核"),
                            ("complaint", "投诉"),
                            ("incident", "事件"),
                            ("other", "其他"),
                        ],
                        max_length=10,
                        verbose_name="来源",
                    ),
                ),
                ("reference", models.TextField(blank=True, editable=False)),
                ("requirement", models.TextField(blank=True, verbose_name="要求")),
                ("fact", models.TextField(verbose_name="事实描述")),
                ("raised_on", models.DateField(default=django.utils.timezone.localdate, verbose_name="日期")),
                ("due", models.DateField(verbose_name="关闭期限")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("raised", "待确认"),
                            ("disputed", "有异议"),
                            ("confirmed", "已确认"),
                            ("closed", "已关闭"),
                            ("withdrawn", "已撤销"),
                        ],
                        db_index=True,
                        default="raised",
                        max_length=10,
                        verbose_name="状态",
                    ),
                ),
                ("dispute", models.TextField(blank=True, verbose_name="部门异议")),
                ("ruling", models.TextField(blank=True, verbose_name="审核员答复")),
                ("confirmed_on", models.DateField(editable=False, null=True)),
                ("correction", models.TextField(blank=True, verbose_name="纠正")),
                ("cause", models.TextField(blank=True, verbose_name="原因分析")),
                ("similar_cases", models.TextField(blank=True, verbose_name="举一反三")),
                (
                    "method",
                    models.CharField(
                        blank=True,
                        choices=[("paper", "书面验证"), ("site", "现场验证")],
                        max_length=5,
                        verbose_name="验证方式",
                    ),
                ),
                ("verification", models.TextField(blank=True, verbose_name="验证情况")),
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
                        verbose_name="部门",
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
                "verbose_name": "不符合项",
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
                "verbose_name": "不符合项",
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
                verbose_name="条款",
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
                ("question", models.TextField(verbose_name="审核要点")),
                ("evidence_type", models.TextField(blank=True, verbose_name="证据类型")),
                ("hint", models.TextField(blank=True, editable=False)),
                ("notes", models.TextField(blank=True, verbose_name="审核记录")),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("conforming", "符合"),
                            ("nonconforming", "不符合"),
                            ("observation", "观察项"),
                            ("partial", "部分符合"),
                            ("not_applicable", "不适用"),
                        ],
                        max_length=15,
                        verbose_name="结论",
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
                        verbose_name="条款",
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
                        verbose_name="部门",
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
                "verbose_name": "检查项",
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
                        verbose_name="年度",
                    ),
                ),
                ("purpose", models.TextField(blank=True, verbose_name="目的")),
                ("scope", models.TextField(blank=True, verbose_name="审核范围")),
                ("other_criteria", models.TextField(blank=True, verbose_name="其他准则")),
                (
                    "team",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL, verbose_name="审核组成员"
                    ),
                ),
            ],
            options={
                "verbose_name": "年度内审计划",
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
                "verbose_name": "年度内审计划",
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
                "verbose_name": "年度内审计划",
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
                verbose_name="标准",
            ),
        ),
        migrations.CreateModel(
            name="Responsibility",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("owns", "▲ 主责"), ("supports", "△ 配合")], max_length=10, verbose_name="职责"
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
                "verbose_name": "职能分配表",
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("day", models.DateField(verbose_name="日期")),
                ("starts", models.TimeField(verbose_name="从")),
                ("ends", models.TimeField(verbose_name="至")),
                ("activity", models.CharField(blank=True, max_length=200, verbose_name="活动")),
                ("escort", models.CharField(blank=True, max_length=100, verbose_name="陪同人员")),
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
                        verbose_name="审核员",
                    ),
                ),
                (
                    "clauses",
                    models.ManyToManyField(blank=True, related_name="+", to="standards.clause", verbose_name="条款"),
                ),
                (
                    "department",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.department",
                        verbose_name="部门",
                    ),
                ),
            ],
            options={
                "verbose_name": "日程",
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
