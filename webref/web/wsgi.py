"""The entry point for any WSGI server: `gunicorn webref.web.wsgi:app`. WEBREF_INDEX names the index."""

from webref.web.app import create_app
from webref.web.process import prepare_for_threads

prepare_for_threads()
app = create_app()
