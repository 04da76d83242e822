from audits.binder.registry import register
from audits.paperwork.checklist import CHECKLISTS
from audits.paperwork.distribution import DISTRIBUTION
from audits.paperwork.matrix import MATRIX
from audits.paperwork.nonconformity import NONCONFORMITY
from audits.paperwork.planning import ATTENDANCE, PLAN, PROGRAMME
from audits.paperwork.report import AUDIT_REPORT, COMPLIANCE_REPORT

PLANS = (MATRIX, PROGRAMME, PLAN, ATTENDANCE)
for form in (*PLANS, *CHECKLISTS, NONCONFORMITY, DISTRIBUTION, AUDIT_REPORT, COMPLIANCE_REPORT):
    register(form)
