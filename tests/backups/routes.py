from django.conf import settings

from tests.routes import ADMINS, ANYONE, Route, form


def shelved(second):
    settings.BACKUP_DIR.mkdir(exist_ok=True)
    path = settings.BACKUP_DIR / f"ems-20260101-00000{second}-manual.zip"
    path.touch()
    return path.name


def routes(cast):
    kept, doomed = shelved(1), shelved(2)
    return [
        Route("backups:index", get=ADMINS),
        Route("backups:create", post=ADMINS),
        Route("backups:download", [kept], get=ADMINS),
        Route("backups:delete", [doomed], post=ADMINS),
        form("backups:restore", [kept], ADMINS),
        Route("backups:accept_records", post=ADMINS),
        Route("backups:forget_other_sites", post=ADMINS),
        form("backups:recover", ["spent"], ANYONE, got=302, posted=302),
        Route("backups:restoring", ["unknown"], get=ANYONE, got=404),
    ]
