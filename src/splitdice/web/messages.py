"""The old place of `splitdice.service.requests`, until the workshop has moved."""

from splitdice.service.requests import RequestName as RequestName
from splitdice.service.requests import Sent as Sent
