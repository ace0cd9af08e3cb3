"""Renews one person at a click, and says beforehand until when."""

from PySide6.QtWidgets import QPushButton

from iris_desktop.gallery.records import Person
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import literal
from iris_desktop.workflows.expiry import renew, renewal_day

NAME_LENGTH = 24  # characters shown


class RenewButton(QPushButton):
    """It shows only while the person offered is expired."""

    def __init__(self, client: StationClient, named: bool = True) -> None:
        super().__init__()
        self._client, self._named, self._person_id = client, named, ""
        self.setProperty("primary", True)
        self.clicked.connect(self._renew)
        client.gallery_changed.connect(self._refresh)
        client.settings_changed.connect(self._refresh)
        self.hide()

    def offer(self, person: Person | None) -> None:
        person_id = person.id if person else ""
        if person_id or self._person_id:  # an offer is renewed each time, since its date moves on at midnight
            self._person_id = person_id
            self._refresh()

    def _refresh(self) -> None:
        cache = self._client.cache
        person = cache.people.get(self._person_id) if cache else None
        if person:
            who = f" {literal(person.name[:NAME_LENGTH])}" if self._named else ""
            self.setText(f"Renew{who} until {renewal_day(self._client.settings.renewal_days)}")
        self.setVisible(person is not None and person.expired)

    def _renew(self) -> None:
        person_id, days = self._person_id, self._client.settings.renewal_days
        self._client.edit_gallery(lambda cache: renew(cache.gallery, person_id, days))
