"""The old place of `splitdice.web.http.endpoints`, until the workshop has moved."""

from splitdice.web.http.endpoints import Endpoints as Endpoints
