"""Pairing, and a reader's own record and data."""

from apiflask import APIBlueprint
from flask import request

from readworthy_server import labels
from readworthy_server.api.auth import auth, current_reader
from readworthy_server.api.bodies import PairingIn
from readworthy_server.api.context import current_rates, current_store
from readworthy_server.api.replies import PairingOut, PersonalDataOut, ReaderOut, RecordOut
from readworthy_server.operations.deletion import delete_reader
from readworthy_server.operations.personal_data import personal_data
from readworthy_server.store import readers

blueprint = APIBlueprint("readers", __name__, tag="Readers")

NOTICE = (
    "The server's owner can see the threads sent from sites that you turn on. A thread is tied to you only when you "
    "rate or forecast in it, or when your page shows vote counts over a day old, which are kept to learn from. "
    "Once you forecast, the owner can also see which of that thread's comments you read. "
    "You can export or delete your data at any time."
)


@blueprint.post("/pair")
@blueprint.input(PairingIn, arg_name="pairing")
@blueprint.output(PairingOut)
def pair(pairing: PairingIn) -> PairingOut:
    """Spend a pairing code for a reader's token."""
    current_rates().charge_pairing(request.remote_addr or "")
    with current_store().write() as db:
        return PairingOut(token=readers.pair(db, pairing.code), notice=NOTICE)


@blueprint.get("/me")
@blueprint.auth_required(auth)
@blueprint.output(ReaderOut)
def get_reader() -> ReaderOut:
    """Check a token."""
    return ReaderOut(name=current_reader().name, role=current_reader().role, notice=NOTICE)


@blueprint.get("/me/record")
@blueprint.auth_required(auth)
@blueprint.output(RecordOut)
def get_record() -> RecordOut:
    """Get your Brier score, calibration, and the comments that helped or misled you."""
    with current_store().read() as db:
        return RecordOut(labels.forecaster_record(db, current_reader().id))


@blueprint.get("/me/export")
@blueprint.auth_required(auth)
@blueprint.output(PersonalDataOut)
def export_reader() -> PersonalDataOut:
    """Get everything that is stored about you."""
    with current_store().read() as db:
        return PersonalDataOut(personal_data(db, current_reader().id))


@blueprint.delete("/me")
@blueprint.auth_required(auth)
@blueprint.output({}, status_code=204)
def remove_reader() -> str:
    """Delete your token and all your evidence, for good."""
    delete_reader(current_store(), current_reader().id)
    return ""
