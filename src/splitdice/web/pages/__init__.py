"""The pages that a browser opens."""

from splitdice.web.pages.routes import templates as templates
