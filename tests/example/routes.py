from tests.routes import ADMINS, Route


def routes(cast):
    return [Route("example:add", post=ADMINS), Route("example:remove", post=ADMINS)]
