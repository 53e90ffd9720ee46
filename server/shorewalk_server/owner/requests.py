"""The requests that only the server's owner may send."""

from shorewalk_protocol import replies, requests
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.replies import Reply

from ..caller import Caller, Handler
from ..people.identity import invitation_made_by
from . import service as owner
from .invitations import Make

PAGE = 50


async def answer(caller: Caller, request: requests.OwnerRequest) -> Reply:
    hub, id = caller.hub, request.id
    caller.look_up()
    if not await hub.access.is_owner(caller.player):
        raise not_allowed("not-owner", "Only the server's owner may do this. Open the owner's link first.")
    match request:
        case requests.OwnerStatus():
            return replies.Status(id, await owner.status(hub))
        case requests.OwnerRooms(_, after):
            rooms, after = await owner.rooms(hub, after or "", PAGE)
            return replies.StoredRooms(id, tuple(rooms), after)
        case requests.OwnerInvitations(_, after):
            invitations, after = await owner.invitations(hub, after or "", PAGE)
            return replies.Invitations(id, tuple(invitations), after)
        case requests.OwnerPeopleShutOut(_, after):
            people, after = await owner.people_shut_out(hub, after or "", PAGE)
            return replies.PeopleShutOut(id, tuple(people), after)
        case requests.OwnerInvite(_, note):
            made = await owner.invite(hub, invitation_made_by(caller.player, id), Make(note.strip()))
            return replies.Invitations(id, (made,), None)
        case requests.OwnerRecover(_, room):
            return replies.Recovery(id, (await owner.recover(hub, room)).door.recovery)
        case requests.OwnerWithdraw(_, invitation):
            await owner.withdraw(hub, invitation)
        case requests.OwnerDelete(_, room):
            await owner.delete(hub, room)
        case requests.OwnerShutOut(_, player, out):
            await owner.shut_out(hub, player, out)
    return replies.Ok(id)


HANDLERS: dict[type, Handler] = dict.fromkeys(requests.OwnerRequest.__args__, answer)
