from django.conf import settings

from tests.routes import ADMINS, Route


def routes(cast):
    settings.BACKUP_DIR.mkdir(exist_ok=True)
    kept, doomed = names = [f"ems-20260101-00000{second}-manual.zip" for second in (1, 2)]
    for name in names:
        (settings.BACKUP_DIR / name).touch()
    return [
        Route("backups:index", get=ADMINS),
        Route("backups:create", post=ADMINS),
        Route("backups:download", [kept], get=ADMINS),
        Route("backups:delete", [doomed], post=ADMINS),
    ]
