from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError

from search.accounts.models import Token
from search.accounts.tokens import create_token, staff_members
from search.language.folding import printable
from search.management.base import TermulaCommand, positive_number


class Command(TermulaCommand):
    help = "Create, list and revoke the tokens with which programs change the library through the API."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new token, once")
        create.add_argument("username", nargs="?", metavar="USER", help="a staff member (default: the only one)")
        create.add_argument("--name", default="", help="what it is for")
        actions.add_parser("list", help="show the tokens, without their secrets")
        revoke = actions.add_parser("revoke", help="make a token useless")
        revoke.add_argument("number", type=positive_number, metavar="ID", help="as `termula token list` shows it")

    def handle(self, *, action: str, **given: Any) -> None:
        if action == "create":
            token, secret = create_token(_staff_member(given["username"]), printable(given["name"]))
            self.warn(f"Token {token.pk}, for {token.user}. Keep it now: it cannot be shown again.")
            self.say(secret)
        elif action == "revoke":
            if not Token.objects.filter(pk=given["number"]).delete()[0]:
                raise CommandError(f"There is no token {given['number']}. `termula token list` shows them.")
            self.say(f"Token {given['number']} is revoked.")
        else:
            tokens = Token.objects.select_related("user").order_by("pk")
            self.say("\n".join(map(_described, tokens)) or "There is no token. `termula token create` makes one.")


def _staff_member(username: str | None) -> User:
    staff = {user.username: user for user in staff_members()}
    if not staff:
        raise CommandError("This site has no staff yet. Run `termula createsuperuser` first.")
    if username is None and len(staff) == 1:
        [username] = staff
    if username not in staff:
        raise CommandError(f"Name one of the staff: {', '.join(staff)}.")
    return staff[username]


def _described(token: Token) -> str:
    use = f"last used {token.used_at:%Y-%m-%d}" if token.used_at else "never used"
    return printable(f"{token.pk:3}  {token.user}  created {token.created_at:%Y-%m-%d}, {use}  {token.name}").rstrip()
