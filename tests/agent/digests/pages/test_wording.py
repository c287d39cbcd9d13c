from datetime import date

import pytest

from agent.digests.pages.wording import Setting, says_the_same

SAME = """Last updated: 3 March 2025, 10:15 UTC => Last updated: 4 March 2025, 9:02 UTC
This page was last edited on 3 March 2025, at 10:15. => This page was last edited on 9 April 2025, at 08:01.
Monday, June 2, 2025 => Tuesday, June 3, 2025
Generated 2025-06-02T09:00:01Z in 12 ms => Generated 2025-06-03T09:00:07Z in 9 ms
Prices as of 2 June 2025 => Prices as of 9 June 2025
Stand: 02.06.2025, 14:30 Uhr => Stand: 03.06.2025, 09:10 Uhr
Mis à jour le 2 juin 2025 à 14h30 => Mis à jour le 5 juin 2025 à 09h12
更新时间：2025年6月2日 14:30 => 更新时间：2025年6月9日 08:15
Server time: 14:32:07 => Server time: 14:35:51
Updated today at 10:15 => Updated yesterday at 10:15
Posted 5 minutes ago · 1,204 views => Posted 2 days ago · 1,900 views
Posted an hour ago => Posted about 3 hours ago
Posted just now => Posted 1 hr. 5 min. ago
Posted 6 days ago => Posted on 3 March 2025
Welder, Hull · 3h => Welder, Hull · 2d
Committed last week => Committed 2 weeks ago
Publié il y a 2 heures => Publié hier
Publicado hace un día => Publicado hace 3 días
Pubblicato 2 giorni fa => Pubblicato 1 settimana fa
Publicado há 5 minutos => Publicado há 2 horas
Geplaatst 2 dagen geleden => Geplaatst 3 weken geleden
Publicerad för 2 dagar sedan => Publicerad för 3 dagar sedan
Dodano wczoraj => Dodano 2 dni temu
Gestern veröffentlicht => Vor einer Woche veröffentlicht
Опубликовано час назад => Опубликовано 5 часов назад
2 gün önce eklendi => 3 gün önce eklendi
发布于3小时前 => 发布于昨天
3日前に投稿 => 1週間前に投稿
3시간 전 게시 => 2일 전 게시
نشر قبل 3 أيام => نشر قبل 5 أيام
The sale ends in 5 days => The sale ends in 4 days
The sale ends in 2 days => The sale ends tomorrow
The sale ends tomorrow => The sale ends today
Only 3 days left => Only 2 days left
12 days to go until the fair => 11 days to go until the fair
Offer ends in 04:12:55 => Offer ends in 03:59:01
2d 04h 13m 09s => 1d 23h 59m 59s
Order within 3 hrs 12 mins => Order within 5 hrs 40 mins
Angebot endet in 3 Tagen => Angebot endet in 2 Tagen
Noch 5 Tage => Noch 4 Tage
Quedan 3 días => Quedan 2 días
L'offre se termine dans 3 jours => L'offre se termine dans 5 heures
残り3日 => 残り2日
1.2k likes => 1.3k likes
Online now: 41 => Online now: 57
La oferta termina en 3 días y 2 horas. => La oferta termina en 2 días y 23 horas.
The conference is in 12 days. => The conference is in 11 days.
All is well as of 14:05 UTC. => All is well as of 15:10 UTC.
Local time in Oslo: 09:14 => Local time in Oslo: 11:52
5 GB of storage => 5 gb of storage
$10.00 a month => $10 a month
Views: 981 => Views: 1,033
You are visitor number 10432 => You are visitor number 10987
This page has been viewed 1,204 times. => This page has been viewed 1,377 times.
17 people are viewing this right now => 9 people are viewing this right now
Comments (12) => Comments (15)
1.204 Aufrufe => 1.377 Aufrufe
1 204 vues => 1 377 vues
阅读 1204 => 阅读 1377
© 2024 Acme => © 2025 Acme
Colours: red, green, blue => Colours: blue, red, green
You will recieve a bill. => You will receive a bill"""

DIFFERENT = """Team $20 => Team €20
Team ₹20 => Team ₽20
Deadline: 3 March 2025 => Deadline: 10 March 2025
Deadline updated to 3 March 2025 => Deadline updated to 10 March 2025
The firmware will be updated on 3 March 2025 => The firmware will be updated on 9 March 2025
As of 1 March 2027, cheques are no longer taken. => As of 1 May 2027, cheques are no longer taken.
Discontinued as of 1 March 2027 => Discontinued as of 1 May 2027
Updated 3 March 2025: entries close on 1 May 2025 => Updated 4 March 2025: entries close on 8 May 2025
Saturday 3 July 2027 => Saturday 10 July 2027
Open 9:00 to 17:00 => Open 9:00 to 15:00
Open today 09:00-17:00 => Open today 09:00-15:00
Open today 09:00-17:00 => Open today 10:00-17:00
09:00–17:00 => 10:00–17:00
Closed on Monday => Closed on Tuesday
Closed today => Closed tomorrow
SSO is included => SSO is not included
Updated today: the plan costs $20 => Updated today: the plan costs $25
Version 1.12.24, updated 2 days ago => Version 1.12.25, updated 3 days ago
Ships in 3 days => Ships in 10 days
We reply in 48 hours => We reply in 24 hours
Lieferung in 5 Tagen => Lieferung in 2 Tagen
Links expire in 48 hours => Links expire in 24 hours
The trial ends in 14 days => The trial ends in 30 days
Refunds within 30 days => Refunds within 14 days
Orders placed more than 30 days ago are final => Orders placed more than 14 days ago are final
キャンセルは3日前まで => キャンセルは7日前まで
Up to 5,000 page views => Up to 2,500 page views
100,000 views per month => 120,000 views per month
10k visitors => 25k visitors
The aquarium had 601,342 visitors in 2025. => The aquarium had 538,117 visitors in 2025.
Rated 4 stars => Rated 3 stars
Growth: +2.1% => Growth: −2.1%
Balance $40 => Balance -$40
Needs Python >= 3.9 => Needs Python <= 3.9
Status 🟢 => Status 🔴
Rated ★★★★ => Rated ★★★
A typical result => A atypical result
Billed in three parts => Billed in these parts
Start time is 18:30 => Start time is 19:30
Entries are reviewed on 3 March 2027 => Entries are reviewed on 9 March 2027
We answer in 200 ms => We answer in 900 ms
Delivery in 3 days => Delivery in 2 days
A session expires in 30 minutes of idling => A session expires in 15 minutes of idling
Profit 4.5 => Profit (4.5)
Change ▲ 2% => Change ▼ 2%
Ask Anna Hansen => Ask Anna Hanson
Limit 10⁴ => Limit 10⁵
Up to 50 MB/s => Up to 50 Mb/s
1.5 GB => 15 GB"""


@pytest.mark.parametrize("pair", SAME.split("\n"))
def test_ages_clocks_countdowns_counters_and_spelling_are_no_change(pair):
    assert says_the_same(*pair.split(" => "), Setting())


@pytest.mark.parametrize("pair", DIFFERENT.split("\n"))
def test_dates_promises_quotas_and_signs_are_changes(pair):
    assert not says_the_same(*pair.split(" => "), Setting())


@pytest.mark.parametrize(
    ("label", "old", "new", "same"),
    [
        ("Last updated", "2 June 2025", "9 June 2025", True),
        ("generated_at", "2025-06-02T09:00:01Z", "2025-06-09T09:00:07Z", True),
        ("viewCount", "1204", "1377", True),
        ("Sale ends in", "4 days 3 hours", "3 days 22 hours", True),
        ("Deadline", "2 June 2025", "3 June 2025", False),
        ("expires_at", "2025-06-02T09:00:00Z", "2025-06-03T09:00:00Z", False),
        ("Doors open", "18:30", "19:00", False),
        ("Visitors", "50,000", "10,000", False),
    ],
)
def test_a_label_says_what_a_bare_value_is(label, old, new, same):
    assert says_the_same(old, new, Setting(label)) == same


def test_a_date_that_is_always_the_day_of_reading_is_a_clock():
    days = date(2025, 6, 2), date(2025, 6, 9)
    assert says_the_same("2 June 2025", "9 June 2025", Setting("Harbour", days_read=days))


def test_a_count_in_a_plan_is_a_quota():
    assert says_the_same("5 downloads", "3 downloads", Setting())
    assert not says_the_same("5 downloads", "3 downloads", Setting(among_prices=True))
