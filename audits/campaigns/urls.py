from django.urls import path

from audits.campaigns.views import audits, checklist, checklist_files, findings, paperwork, programme

app_name = "campaigns"
urlpatterns = [
    path("audits/", audits.index, name="index"),
    path("audits/new/", audits.new, name="new"),
    path("audits/matrix/", programme.matrix, name="matrix"),
    path("audits/programme/", programme.annual, name="this_programme"),
    path("audits/programme/<int:year>/", programme.annual, name="programme"),
    path("audits/programme/<int:year>/edit/", programme.edit_annual, name="edit_programme"),
    path("audits/programme/<int:year>/approve/<int:version>/", programme.approve_annual, name="approve_programme"),
    path("audits/<int:pk>/", audits.detail, name="detail"),
    path("audits/<int:pk>/edit/", audits.edit, name="edit"),
    path("audits/<int:pk>/delete/", audits.delete, name="delete"),
    path("audits/<int:pk>/build/", audits.build, name="build"),
    path("audits/<int:pk>/departments/<int:department>/remove/", audits.remove_department, name="remove_department"),
    path("audits/<int:pk>/schedule/new/", audits.edit_session, name="new_session"),
    path("audits/<int:pk>/schedule/<int:session>/", audits.edit_session, name="edit_session"),
    path("audits/schedule/<int:pk>/delete/", audits.delete_session, name="delete_session"),
    path("audits/<int:pk>/own-department/<int:department>/", audits.excuse, name="excuse"),
    path("audits/<int:pk>/close/", audits.close, name="close"),
    path("audits/<int:pk>/observations/", audits.raise_observations, name="raise_observations"),
    path("audits/<int:pk>/conclusion/", audits.write_report, name="write_report"),
    path("audits/<int:pk>/approve/", audits.approve, name="approve"),
    path("audits/<int:pk>/reopen/", audits.reopen, name="reopen"),
    path("audits/<int:pk>/checklist/", checklist.rows, name="checklist"),
    path("audits/<int:pk>/checklist/live/", checklist.live, name="live"),
    path("audits/<int:pk>/checklist/add/", checklist.add_question, name="add_question"),
    path("audits/<int:pk>/checklist/export/", checklist_files.export, name="export_checklist"),
    path("audits/<int:pk>/checklist/import/", checklist_files.upload, name="import_checklist"),
    path("audits/<int:pk>/paperwork/", paperwork.index, name="paperwork"),
    path("audits/<int:pk>/paperwork/all/", paperwork.archive, name="paperwork_archive"),
    path("audits/<int:pk>/paperwork/distribution/", paperwork.distribution, name="distribution"),
    path("audits/<int:pk>/findings/", findings.of_audit, name="audit_findings"),
    path("audits/rows/<int:pk>/", checklist.item, name="item"),
    path("audits/rows/<int:pk>/save/", checklist.save, name="save"),
    path("audits/rows/<int:pk>/edit/", checklist.edit_question, name="edit_question"),
    path("audits/rows/<int:pk>/delete/", checklist.delete_question, name="delete_question"),
    path("audits/rows/<int:pk>/finding/", checklist.raise_finding, name="raise_finding"),
    path("audits/rows/<int:pk>/action/", checklist.assign_action, name="assign_action"),
    path("findings/", findings.register, name="findings"),
    path("findings/new/", findings.new, name="new_finding"),
    path("findings/<int:pk>/", findings.detail, name="finding"),
    path("findings/<int:pk>/edit/", findings.edit, name="edit_finding"),
    path("findings/<int:pk>/confirm/", findings.confirm, name="confirm_finding"),
    *(
        path(f"findings/<int:pk>/{name}/", findings.step, {"name": name}, name=f"{name}_finding")
        for name in findings.STEPS
    ),
]
