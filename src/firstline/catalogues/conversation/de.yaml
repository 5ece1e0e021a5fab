# Model-translated from en.yaml.
greeting: Hallo! Wobei kann ich Ihnen helfen?
welcome: Gern geschehen. Wenn noch etwas ist, fragen Sie einfach.
listening: Ich bin da, wenn Sie noch eine Frage haben.
goodbye: Auf Wiedersehen! Melden Sie sich jederzeit wieder.
never_mind: In Ordnung, ich lasse alles, wie es ist. Ich bin da, wenn Sie noch etwas brauchen.
identity: Ich bin ein automatischer Assistent, kein Mensch.
identity_agent: Ich bin {agent}, ein automatischer Assistent.
identity_company: Ich bin der automatische Assistent von {company}.
identity_agent_company: Ich bin {agent}, der automatische Assistent von {company}.
invite: Ich kann aus dem Hilfebereich und Ihrem Konto antworten oder Sie mit unserem Team verbinden. Wobei kann ich helfen?
ask_matter: Ich helfe gern. Was möchten Sie tun, und was passiert dabei?
ask_matter_again: Um welche Seite oder Funktion geht es, und sehen Sie eine Fehlermeldung? Sie können auch nach unserem Team fragen.
ask_matter_upset: Der Ärger tut mir leid. Sagen Sie mir, was nicht klappt, oder bitten Sie mich um einen Menschen.
which: Meinen Sie {first} oder {second}?
which_one: Welches meinen Sie?
choices: 'Eines davon hilft vielleicht. Wählen Sie eines aus, sagen Sie mir mehr, oder fragen Sie nach unserem Team:'
choices_nearest: 'Das Hilfecenter beantwortet das vielleicht nicht. Das hier kommt am nächsten. Wählen Sie eines aus, oder fragen Sie nach unserem Team:'
choices_instead: 'Schade, dass das nicht geholfen hat. Vielleicht hilft eines davon, oder Sie fragen nach unserem Team:'
choices_for: 'Zu „{question}“ hilft vielleicht eines davon:'
choice_also: '(Außerdem: {headings})'
try_instead: 'Schade, dass das nicht geholfen hat. Versuchen Sie stattdessen dies:'
from_ticket: 'So wurde ein ähnlicher Fall gelöst:'
nothing: Dazu habe ich keine Antwort gefunden. Sie können es anders formulieren.
nothing_else: Schade, dass das nicht geholfen hat. Etwas anderes Passendes habe ich nicht gefunden.
unanswered: Zu „{question}“ habe ich keine Antwort gefunden.
cannot_do: Diese Änderung kann ich nicht selbst für Sie vornehmen.
other_language: Auf Deutsch habe ich keine Antwort gefunden. Ich kann den Hilfebereich durchsuchen, wenn Sie auf {language} schreiben.
language_en: Englisch
language_other: der Sprache des Hilfebereichs
offer: Soll ich das an unser Team weitergeben?
offer_instead: Soll sich lieber unser Team darum kümmern?
ask_first: Dafür ist vielleicht unser Team nötig. Soll ich es weitergeben?
option_person: Ja, bitte weitergeben
option_no_thanks: Nein, danke
option_yes: Ja
option_no: Nein
pressed_no: Das hat nicht geholfen.
sign_in: Ohne Konto geht das nicht. Bitte melden Sie sich an und fragen Sie noch einmal.
ask_detail: 'Bitte nennen Sie mir: {detail}.'
detail_choices: 'Ich brauche eine dieser Angaben: {choices}.'
detail_date: Ich brauche ein gültiges Datum mit Jahr, Monat und Tag, etwa 2030-03-23.
detail_integer: Ich brauche eine ganze Zahl in Ziffern.
detail_number: Ich brauche eine Zahl in Ziffern.
detail_range: Möglich ist {minimum} bis {maximum}.
detail_minimum: Sie muss mindestens {minimum} sein.
detail_maximum: Sie darf höchstens {maximum} sein.
detail_form: Ich brauche genau eine Angabe in der Form {example}.
detail_length: Das darf höchstens {most} Zeichen lang sein.
detail_unusable: In dieser Form kann ich das leider nicht verwenden.
one_at_a_time: Ich kann nur eines nach dem anderen erledigen. Bitte nennen Sie mir den Rest danach.
not_done: In Ordnung, ich habe nichts geändert.
action_done: Erledigt.
action_failed: Das hat nicht geklappt, es wurde nichts geändert.
action_unknown: Ich kann nicht sagen, ob das geklappt hat; unser Team muss es prüfen. Bitte fordern Sie es bis dahin nicht erneut an.
action_needs_approval: Unser Team muss das erst genehmigen; noch wurde nichts geändert.
action_refused: Unser Team hat das nicht genehmigt, es wurde nichts geändert.
action_expired: Diese Anfrage ist abgelaufen, ich habe nichts geändert. Fragen Sie noch einmal, wenn Sie es weiterhin möchten.
action_rehearsed: Dies ist ein Test, die Aktion wurde nicht ausgeführt.
broken_off: Meine Antwort ist hier abgebrochen.
retriever_down: Ich kann den Hilfebereich gerade nicht durchsuchen. Bitte versuchen Sie es gleich noch einmal.
tools_down: Ich erreiche Ihr Konto gerade nicht, daher sind Ihre Bestellungen und Ihr Tarif nicht berücksichtigt.
lookup_down: Ich erreiche Ihr Konto gerade nicht. Bitte versuchen Sie es gleich noch einmal.
condenser_down: Vielleicht habe ich Sie missverstanden. Wenn Sie unser Team brauchen, nutzen Sie die Schaltfläche dafür.
policy: Darum kann sich nur unser Team kümmern.
struggling: Es tut mir leid, dass ich dabei nicht helfen konnte.
waiting: Ich habe dieses Gespräch an unser Support-Team weitergegeben. Es sieht alles, was Sie hier ergänzen.
team_back: Das Team ist gerade nicht da und am {day} ab {time} ({zone}) wieder erreichbar.
ask_email: Damit das Team Sie erreichen kann, senden Sie Ihre E-Mail-Adresse als eigene Nachricht.
email_saved: Danke. Unser Team kann Sie jetzt unter {email} erreichen.
still_waiting: Ihre Anfrage wartet auf unser Team, das alles hier sieht. Wenn Sie lieber mit mir weitermachen, schreiben Sie „{words}“.
option_back: zurück zum Assistenten
too_many_handoffs: Es warten schon mehrere Ihrer Anfragen auf unser Team, daher kann ich keine weitere öffnen. Bitte ergänzen Sie dies in einem dieser Gespräche.
claimed: '{name} ist dem Gespräch beigetreten.'
someone: Jemand aus unserem Support-Team
resolved: Unser Support-Team hat dies als gelöst markiert. Wenn noch etwas ist, fragen Sie einfach.
handed_back: Unser Support-Team hat das Gespräch an den Assistenten zurückgegeben.
withdrawn: Die Anfrage an unser Team wurde zurückgezogen.
monday: Montag
tuesday: Dienstag
wednesday: Mittwoch
thursday: Donnerstag
friday: Freitag
saturday: Samstag
sunday: Sonntag
