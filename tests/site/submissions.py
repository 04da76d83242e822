from tests.submissions import NoRecordChanges

SIGN_IN_ROUTES = [
    "account_login",
    "account_logout",
    "account_change_password",
    "account_reauthenticate",
    "mfa_authenticate",
    "mfa_reauthenticate",
    "mfa_activate_totp",
    "mfa_deactivate_totp",
    "mfa_generate_recovery_codes",
]


def submissions(cast):
    return [NoRecordChanges(name, "It changes only how one person signs in.") for name in SIGN_IN_ROUTES]
