import pytest
from django.test import Client


@pytest.fixture
def teacher(instructor):
    """A client signed in as the instructor."""
    client = Client()
    client.force_login(instructor)
    return client
