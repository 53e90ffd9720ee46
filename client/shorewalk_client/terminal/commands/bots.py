"""Seating a standing bot."""

from shorewalk_protocol.bots import StandingBot

from ..controller import Controller
from ..dialog import Choice, Dialog
from .command import Answer
from .hosting import HOSTING


def if_asleep(bot: StandingBot) -> str | None:
    return None if bot.awake else f"{bot.name} is asleep. It plays when its author starts it again."


async def bot_choices(controller: Controller) -> list[Choice]:
    played = await controller.host.client.bots()
    known = [Choice(f"{bot.name} ({'awake' if bot.awake else 'asleep'})", f"invite-bot {bot.code}") for bot in played]
    return [*known, Choice("A bot whose link I have…", "invite-bot", "Its link?")]


@HOSTING.command("invite-bot [LINK]", "Seat a standing bot", offered=lambda controller: controller.is_host)
async def invite_bot(controller: Controller, link: str) -> Answer:
    if not link:
        return Dialog("Which bot?", choices=await bot_choices(controller))
    bot = await controller.host.client.bot(link)
    await controller.act(controller.host, "invite-bot", code=bot.code)
    return if_asleep(bot)
