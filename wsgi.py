"""In a clone, `wsgi:app` is short for `webref.web.wsgi:app`."""

from webref.web.wsgi import app

application = app
