"""One person on several devices, their news, and getting back in, through the library."""

import asyncio

import pytest

from shorewalk_client import Closed, News, Refused
from shorewalk_client.tokens import TokenFile
from tests.support.relay import Relay
from tests.support.wire import eventually


async def test_a_name_stays_its_player_through_a_link_and_a_rename_until_it_is_forgotten(server, player):
    phone, ben = await player(server, "Ann", tokens=False, device="Phone"), await player(server, "Ben")
    room, _ = await phone.create("four-shore"), await ben.create("four-shore")
    link = await phone.device_link()
    with pytest.raises(Refused) as refusal:
        await ben.redeem(link)
    assert refusal.value.reason == "other-player"

    laptop = await player(server, "Laptop")
    assert (await laptop.redeem(link, preview=True)).name == "Ann"
    assert laptop.player != phone.player
    await laptop.redeem(link)
    assert [(each.label[:6], each.current) for each in await laptop.devices()] == [("Phone", False), ("Python", True)]
    for name in "Ben", "Annie":
        await laptop.rename(name)
    await room.until(lambda view: view.members[0].name == "Annie")
    again = [(await player(server, name)).player for name in ("Laptop", "Annie", "Ben")]
    assert again == [phone.player, phone.player, ben.player]

    await laptop.forget()
    with pytest.raises(Closed, match="signed out"):
        await room.until(lambda _: False)
    assert [known.name for known in TokenFile().players()] == ["Ben"]


async def test_a_lost_reply_to_redeem_is_no_sign_out_and_what_waits_at_a_sign_out_is_never_sent(server, player):
    phone = await player(server, "Ann", tokens=False)
    link = await phone.device_link()

    def lose_the_reply(data):
        if b"redeemed" in data:
            replies.append(data)
            if len(replies) == 2:
                relay.cut()
        return data

    replies = []
    async with Relay(server, lose_the_reply) as relay:
        laptop = await player(relay.url, "Ann")
        await laptop.redeem(link)
        assert (len(replies), laptop.player) == (3, phone.player)

        relay.swallow("request")
        relay.swallow("reply")
        creating = asyncio.create_task(laptop.create("four-shore"))
        await phone.sign_out((await phone.devices())[1].device)
        relay.cut()
        with pytest.raises(Closed, match="signed out"):
            await creating
        with pytest.raises(Closed, match="signed out"):
            await player(relay.url, "Ann")
        assert await (await player(relay.url, "Ann")).rooms() == await phone.rooms() == []


async def test_news_that_fell_into_an_outage_still_comes(server, player):
    async with Relay(server) as relay:
        ann, ben = await player(server, "Ann"), await player(relay.url, "Ben")
        anns = await ann.create("four-shore", early_move=True)
        await anns.place("a")
        bens = await ben.join((await anns.links()).play)
        news = ben.news()
        assert await anext(news) == News(anns.id, "turn")
        await bens.place("b")
        await anns.until(lambda view: len(view.moves) == 2)

        relay.swallow("reply")
        await anns.place("a")
        relay.cut()
        assert await anext(news) == News(anns.id, "turn")
        await anns.act("resign")
        assert await anext(news) == News(anns.id, "over")
        await news.aclose()


async def test_someone_who_knocks_is_admitted_to_their_old_place(server, player):
    anns = await (await player(server, "Ann")).create("four-shore")
    link = (await anns.links()).play
    old, new = await player(server, "Ben"), await player(server, "Ben", tokens=False)
    await (await old.join(link)).act("prefer", label="Sundays")
    await anns.act("lock")
    knocked = await new.knock(link)
    waiting = asyncio.create_task(new.until_admitted(knocked.room))
    await eventually(lambda: anns.view.knocks)
    await new.rooms()
    assert not waiting.done()
    await anns.act("admit", player=old.player, number=knocked.number)
    await waiting
    bens = await new.join(link)
    assert (bens.seat, (await new.summary(bens.id)).label) == ("crab", "Sundays")


async def test_a_key_makes_any_token_that_person_and_does_not_rename_them(server, player):
    ann = await player(server, "Ann", tokens=False)
    room, key = await ann.create("four-shore"), await ann.make_key()
    tablet = await player(server, "Tablet")
    assert ((await tablet.redeem(key)).kind, tablet.player, tablet.has_key) == ("key", ann.player, True)
    for each in tablet, await player(server, "Tablet"):
        assert [member.name for member in (await each.join(room=room.id)).view.members] == ["Ann"]
