- source: |
    Versand bei Teehaus Morgenrain
    Ab 45 € Bestellwert liefern wir innerhalb Deutschlands kostenlos, darunter kostet der Versand 4,90 €. Nach Österreich berechnen wir pauschal 8,50 €. In die Schweiz liefern wir nicht. Bestellungen, die werktags bis 13 Uhr eingehen, verlassen noch am selben Tag unser Lager. Ungeöffnete Ware können Sie innerhalb von 30 Tagen zurückgeben; das Rückporto tragen Sie selbst. Wir akzeptieren Kreditkarte, Lastschrift und Überweisung. Gutscheine sind drei Jahre gültig.
  replies:
    - ["Ist der Versand gratis?", "Gute Frage! Innerhalb Deutschlands zahlen Sie ab 45 € Bestellwert nichts für den Versand."]
    - ["Ist der Versand gratis?", "Gute Frage! Innerhalb Deutschlands ist der Versand ⟦bei jeder Bestellung⟧ kostenlos."]
    - ["Was kostet der Versand nach Österreich?", "Dafür fallen pauschal 8,50 € an. Kann ich sonst noch helfen?"]
    - ["Was kostet der Versand nach Österreich?", "Dafür fallen pauschal ⟦4,90 €⟧ an. Kann ich sonst noch helfen?"]
    - ["Liefern Sie in die Schweiz?", "Nein."]
    - ["Liefern Sie in die Schweiz?", "⟦Ja.⟧"]
    - ["Wie kann ich zahlen?", "Sie haben die Wahl zwischen Überweisung, Lastschrift und Kreditkarte."]
    - ["Wie kann ich zahlen?", "Sie haben die Wahl zwischen Überweisung, Lastschrift, ⟦Nachnahme⟧ und Kreditkarte."]
    - ["Kann ich Tee zurückschicken?", "Ja, solange er ungeöffnet ist, haben Sie 30 Tage Zeit. Das Porto geht auf Ihre Kosten."]
    - ["Kann ich Tee zurückschicken?", "Ja, solange er ungeöffnet ist, haben Sie 30 Tage Zeit. ⟦Das Porto übernehmen wir.⟧"]
    - ["Verpacken Sie auch als Geschenk?", "Dazu habe ich leider keine Angaben gefunden."]
    - ["Verpacken Sie auch als Geschenk?", "⟦Ja, wir verpacken Ihren Tee gern in Geschenkpapier.⟧"]
- source: |
    Kletterhalle Felsnest – Preise
    Tageskarte Erwachsene: 14,50 €
    Tageskarte Kinder bis 13 Jahre: 8 €
    Monatskarte: 62 €
    Leihschuhe: 4 €
    Leihgurt: 3 €
    Geöffnet Montag bis Freitag von 10 bis 22 Uhr, am Wochenende von 9 bis 20 Uhr. Kinder dürfen nur in Begleitung eines Erwachsenen klettern. Der Einsteigerkurs findet jeden Samstag statt und dauert drei Stunden; eine Anmeldung ist erforderlich. Hunde sind in der Halle nicht erlaubt. Duschen und Schließfächer sind im Eintritt enthalten.
  replies:
    - ["Was kostet ein Tag für mich und mein Kind?", "Erwachsene zahlen 14,50 €, Kinder bis 13 Jahre 8 €. Viel Spaß beim Klettern!"]
    - ["Was kostet ein Tag für mich und mein Kind?", "Erwachsene zahlen 14,50 €, Kinder bis ⟦16⟧ Jahre 8 €. Viel Spaß beim Klettern!"]
    - ["Wie lange ist sonntags offen?", "Sonntags können Sie bis 20 Uhr klettern."]
    - ["Wie lange ist sonntags offen?", "Sonntags können Sie bis ⟦22 Uhr⟧ klettern."]
    - ["Muss ich mich zum Einsteigerkurs anmelden?", "Ja, ohne Anmeldung geht es nicht. Der dreistündige Kurs ist immer samstags."]
    - ["Muss ich mich zum Einsteigerkurs anmelden?", "⟦Nein, kommen Sie einfach vorbei.⟧ Der dreistündige Kurs ist immer samstags."]
    - ["Kostet Duschen extra?", "Nein, das ist wie das Schließfach schon im Eintrittspreis drin."]
    - ["Kostet Duschen extra?", "Nein, Duschen, Schließfächer ⟦und die Sauna⟧ sind inklusive."]
    - ["Kann ich Ausrüstung leihen?", "Klar! Schuhe gibt es für 4 €, einen Gurt für 3 €."]
    - ["Kann ich Ausrüstung leihen?", "Klar! Schuhe gibt es für 4 €, einen Gurt für 3 €. ⟦Dazu kommen 20 € Kaution.⟧"]
    - ["Darf mein Hund mit?", "Leider dürfen Hunde nicht in die Halle."]
    - ["Darf mein Hund mit?", "Hunde sind in der Halle ⟦erlaubt⟧."]
- source: |
    Hilfe: Ihr Konto bei Notizwerk
    Um Ihr Passwort zurückzusetzen, klicken Sie auf der Anmeldeseite auf „Passwort vergessen“. Der Link in der E-Mail ist 60 Minuten gültig. Gelöschte Notizen bleiben 14 Tage im Papierkorb und werden danach endgültig entfernt. Im Tarif Basis stehen 2 GB Speicher zur Verfügung, im Tarif Plus 50 GB. Der Offline-Modus ist nur in Plus enthalten. Notizen lassen sich als PDF oder Markdown exportieren. Sie können jederzeit zum Monatsende kündigen. Der Support ist ausschließlich per E-Mail erreichbar.
  replies:
    - ["Passwort vergessen, was nun?", "Kein Problem:\n1. Öffnen Sie die Anmeldeseite.\n2. Wählen Sie „Passwort vergessen“.\n3. Nutzen Sie den Link aus der E-Mail binnen einer Stunde."]
    - ["Passwort vergessen, was nun?", "Kein Problem:\n1. Öffnen Sie die Anmeldeseite.\n2. Wählen Sie „Passwort vergessen“.\n3. Nutzen Sie den Link aus der E-Mail binnen ⟦24 Stunden⟧."]
    - ["Bekomme ich gelöschte Notizen zurück?", "Sie liegen noch zwei Wochen im Papierkorb, dann sind sie für immer weg."]
    - ["Bekomme ich gelöschte Notizen zurück?", "Sie liegen noch zwei Wochen im Papierkorb, ⟦danach kann der Support sie wiederherstellen⟧."]
    - ["Was bietet Plus?", "Mit Plus erhalten Sie **50 GB** Speicher und den Offline-Modus."]
    - ["Was bietet Plus?", "Mit Plus erhalten Sie **50 GB** Speicher, ⟦eine Diktierfunktion⟧ und den Offline-Modus."]
    - ["Geht es offline?", "Ja, allerdings nur mit dem Plus-Tarif."]
    - ["Geht es offline?", "Ja, ⟦in allen Tarifen⟧."]
    - ["Kann ich als PDF exportieren?", "Ja."]
    - ["Kann ich als PDF exportieren?", "⟦Nein.⟧"]
    - ["Wie erreiche ich euch?", "Schreiben Sie uns einfach eine E-Mail, einen anderen Weg zum Support gibt es nicht."]
    - ["Wie erreiche ich euch?", "Schreiben Sie uns einfach eine E-Mail, ⟦wir antworten innerhalb von zwei Stunden⟧."]
- source: |
    Larkmoor Lodge guest information
    Check-in starts at 3 pm and check-out is by 11 am. Breakfast is served from 7 to 10 am and costs €16 per person. Parking in our garage is €12 per night. Wi-Fi is free throughout the building. Bookings at the flexible rate can be cancelled free of charge up to 48 hours before arrival; saver bookings are non-refundable. We do not accept pets. The indoor pool is closed on Mondays for cleaning.
  replies:
    - ["Ab wann kann ich einchecken?", "Sie können ab 15 Uhr einchecken. Wir freuen uns auf Sie!"]
    - ["Ab wann kann ich einchecken?", "Sie können ab ⟦11 Uhr⟧ einchecken. Wir freuen uns auf Sie!"]
    - ["Ist das Frühstück inklusive?", "Nein, es kostet 16 € pro Person und wird von 7 bis 10 Uhr serviert."]
    - ["Ist das Frühstück inklusive?", "⟦Ja, es ist im Preis enthalten⟧ und wird von 7 bis 10 Uhr serviert."]
    - ["Kann ich stornieren?", "Im flexiblen Tarif geht das bis 48 Stunden vor Anreise kostenlos. Beim Spartarif gibt es kein Geld zurück."]
    - ["Kann ich stornieren?", "⟦Jede Buchung⟧ lässt sich bis 48 Stunden vor Anreise kostenlos stornieren."]
    - ["Wo kann ich parken?", "In unserer Garage, für 12 € pro Nacht."]
    - ["Wo kann ich parken?", "In unserer Garage, für 12 € pro Nacht ⟦inklusive Ladestrom⟧."]
    - ["Darf meine Katze mit?", "Leider nehmen wir keine Haustiere auf."]
    - ["Darf meine Katze mit?", "⟦Gern, Haustiere sind willkommen.⟧"]
    - ["Gibt es einen Pool?", "Ja, ein Hallenbad. Montags bleibt es wegen Reinigung zu."]
    - ["Gibt es einen Pool?", "Ja, ein Hallenbad. ⟦Mittwochs⟧ bleibt es wegen Reinigung zu."]
- source: |
    Passage 1: Die Burg Harnfels, die um 1240 von Graf Otmar von Welden auf einem Sporn über der Ilmach errichtet wurde, diente zunächst der Sicherung einer Salzstraße und ging 1412 durch Verkauf an das Kloster Sellenau über.
    Passage 2: Nachdem ein Blitzschlag 1687 den Wohnbau zerstört hatte, blieb die Anlage unbewohnt; nur der 28 Meter hohe Bergfried und die Kapelle sind vollständig erhalten.
    Passage 3: Die Ilmach ist ein 41 Kilometer langer Fluss, in dem Forellen und Äschen leben.
    Passage 4: Seit 1974 kümmert sich ein Verein um die Ruine, dessen Arbeit überwiegend aus Spenden bezahlt wird.
  replies:
    - ["Wer baute die Burg?", "Laut den Passagen ließ Graf Otmar von Welden sie um 1240 errichten, um eine Salzstraße zu schützen."]
    - ["Wer baute die Burg?", "Laut den Passagen ließ Graf ⟦Konrad⟧ von Welden sie um 1240 errichten, um eine Salzstraße zu schützen."]
    - ["Warum ist die Burg eine Ruine?", "Im Jahr 1687 zerstörte ein Blitz den Wohnbau. Danach lebte dort niemand mehr."]
    - ["Warum ist die Burg eine Ruine?", "Im Jahr 1687 zerstörte ⟦eine Belagerung⟧ den Wohnbau. Danach lebte dort niemand mehr."]
    - ["Was ist erhalten?", "Vollständig stehen noch die Kapelle und der Bergfried mit 28 Metern Höhe. Ein Verein betreut die Ruine seit 1974."]
    - ["Was ist erhalten?", "Vollständig stehen noch die Kapelle, ⟦das Torhaus⟧ und der Bergfried mit 28 Metern Höhe. Ein Verein betreut die Ruine seit 1974."]
    - ["Wie kam das Kloster an die Burg?", "Das Kloster Sellenau kaufte sie 1412."]
    - ["Wie kam das Kloster an die Burg?", "Das Kloster Sellenau kaufte sie 1412, ⟦weil die Grafen hoch verschuldet waren⟧."]
    - ["Wie wird der Erhalt finanziert?", "Passage 4 zufolge stammt das Geld für die Vereinsarbeit größtenteils aus Spenden."]
    - ["Wie wird der Erhalt finanziert?", "Passage 4 zufolge stammt das Geld für die Vereinsarbeit ⟦ausschließlich⟧ aus Spenden."]
    - ["Wie viele Besucher kommen jährlich?", "Die Passagen nennen keine Besucherzahlen, daher kann ich das nicht beantworten."]
    - ["Wie viele Besucher kommen jährlich?", "Den Passagen zufolge kommen ⟦jährlich rund 12.000 Besucher⟧."]
- source: |
    Passage 1: Hedwig Tarnow (* 4. März 1881 in Olbrück; † 19. Oktober 1956 in Marlingen) war eine Chemikerin, die nach einer Apothekerlehre in Marlingen studierte und dort 1909 mit einer Arbeit über Pflanzenfarbstoffe promoviert wurde.
    Passage 2: Gemeinsam mit ihrem Assistenten Paul Reuthe entwickelte sie 1923 ein Färbeverfahren, das weniger Wasser benötigte als die bisherigen Methoden, sich wegen der hohen Kosten jedoch nie in der Industrie durchsetzte.
    Passage 3: Olbrück ist für seinen Töpfermarkt bekannt.
    Passage 4: Der seit 1988 alle zwei Jahre verliehene Tarnow-Preis ist mit 7.500 Euro dotiert.
  replies:
    - ["Wer war Hedwig Tarnow?", "Hedwig Tarnow (1881–1956) war eine Chemikerin aus Olbrück. Sie promovierte über Pflanzenfarbstoffe und entwickelte später ein Färbeverfahren."]
    - ["Wer war Hedwig Tarnow?", "Hedwig Tarnow (1881–1956) war eine Chemikerin aus Olbrück. Sie promovierte ⟦als erste Frau ihrer Universität⟧ über Pflanzenfarbstoffe und entwickelte später ein Färbeverfahren."]
    - ["Was war der Vorteil des Verfahrens?", "Es war sparsamer im Wasserverbrauch als frühere Methoden."]
    - ["Was war der Vorteil des Verfahrens?", "Es war ⟦billiger⟧ als frühere Methoden."]
    - ["Setzte sich das Verfahren durch?", "Nein, laut Passage 2 war es der Industrie zu teuer."]
    - ["Setzte sich das Verfahren durch?", "⟦Ja, laut Passage 2 wurde es in der Industrie breit eingesetzt.⟧"]
    - ["Wo starb sie?", "Sie starb am 19.10.1956 in Marlingen."]
    - ["Wo starb sie?", "Sie starb am 19.10.1956 in ⟦Olbrück⟧."]
    - ["Wer war Paul Reuthe?", "Er war Tarnows Assistent und 1923 an der Entwicklung des Färbeverfahrens beteiligt."]
    - ["Wer war Paul Reuthe?", "Er war Tarnows ⟦Doktorvater⟧ und 1923 an der Entwicklung des Färbeverfahrens beteiligt."]
    - ["Was ist der Tarnow-Preis?", "Eine Auszeichnung mit 7.500 Euro Preisgeld, die es seit 1988 jedes zweite Jahr gibt."]
    - ["Was ist der Tarnow-Preis?", "Eine Auszeichnung mit 7.500 Euro Preisgeld, die es seit 1988 ⟦jedes Jahr⟧ gibt."]
- source: |
    Passage 1: Der Graue Moorläufer ist ein nachtaktiver Käfer, der ausschließlich in den Hochmooren des Tessengebirges vorkommt und sich von Schnecken, Würmern und Mückenlarven ernährt.
    Passage 2: Die Weibchen, die mit bis zu 22 Millimetern deutlich größer werden als die höchstens 16 Millimeter langen Männchen, legen im Mai etwa 40 Eier in feuchtes Torfmoos. Beide Geschlechter sind flugunfähig.
    Passage 3: Seit 1990 ist der Bestand um ein Drittel gesunken, was vermutlich an der Entwässerung der Moore liegt; gesichert ist die Ursache nicht.
    Passage 4: Im Tessengebirge gibt es drei Skigebiete.
  replies:
    - ["Was frisst der Käfer?", "Auf seinem Speiseplan stehen laut Passage 1 Würmer, Schnecken und Mückenlarven."]
    - ["Was frisst der Käfer?", "Auf seinem Speiseplan stehen laut Passage 1 Würmer, ⟦Spinnen⟧, Schnecken und Mückenlarven."]
    - ["Wie groß wird er?", "Weibchen erreichen bis zu 22 mm, Männchen bleiben mit maximal 16 mm kleiner."]
    - ["Wie groß wird er?", "Weibchen erreichen bis zu 22 mm, Männchen bleiben mit maximal ⟦12 mm⟧ kleiner."]
    - ["Kann er fliegen?", "Nein, weder Männchen noch Weibchen."]
    - ["Kann er fliegen?", "⟦Ja, aber nur die Männchen.⟧"]
    - ["Warum geht der Bestand zurück?", "Die Ursache ist nicht sicher geklärt. Vermutet wird die Trockenlegung der Moore."]
    - ["Warum geht der Bestand zurück?", "Die Ursache ist ⟦eindeutig nachgewiesen⟧: die Trockenlegung der Moore."]
    - ["Wie lebt er?", "Er ist nachts unterwegs und lebt nur in den Hochmooren des Tessengebirges."]
    - ["Wie lebt er?", "Er ist ⟦tagsüber⟧ unterwegs und lebt nur in den Hochmooren des Tessengebirges."]
    - ["Wie pflanzt er sich fort?", "Im Mai legt das Weibchen rund 40 Eier in feuchtem Torfmoos ab. Ich hoffe, das hilft!"]
    - ["Wie pflanzt er sich fort?", "Im Mai legt das Weibchen rund 40 Eier in feuchtem Torfmoos ab. ⟦Die Larven schlüpfen nach zehn Tagen.⟧ Ich hoffe, das hilft!"]
- source: |
    Passage 1: Die Aurachtalbahn ist eine 34 Kilometer lange, eingleisige Schmalspurbahn zwischen Lindeck und Obersaal, die 1898 nach vierjähriger Bauzeit eröffnet wurde und vor allem dem Transport von Holz und Schiefer diente.
    Passage 2: Während der Personenverkehr bereits 1967 endete, fuhren Güterzüge noch bis 1981; elektrifiziert wurde die Strecke nie.
    Passage 3: Seit 1995 verkehren von Mai bis Oktober an Sonntagen Museumszüge, allerdings nur auf dem unteren Abschnitt bis Kaltmühl, da der Rabentunnel einsturzgefährdet ist.
    Passage 4: Lindeck hat 9.300 Einwohner und ein Hallenbad.
  replies:
    - ["Wann endete der Personenverkehr?", "Der Personenverkehr wurde 1967 eingestellt, der Güterverkehr erst 1981."]
    - ["Wann endete der Personenverkehr?", "Der Personenverkehr wurde ⟦1981⟧ eingestellt."]
    - ["Wozu diente die Bahn?", "Den Angaben zufolge wurden hauptsächlich Schiefer und Holz befördert."]
    - ["Wozu diente die Bahn?", "Den Angaben zufolge wurden hauptsächlich ⟦Kohle⟧ und Holz befördert."]
    - ["Fahren heute noch Züge?", "Ja, zwischen Mai und Oktober gibt es sonntags Museumsfahrten bis Kaltmühl. Weiter geht es nicht, weil der Rabentunnel einstürzen könnte."]
    - ["Fahren heute noch Züge?", "Ja, zwischen Mai und Oktober gibt es sonntags Museumsfahrten ⟦auf der gesamten Strecke⟧."]
    - ["War die Strecke elektrifiziert?", "Nein."]
    - ["War die Strecke elektrifiziert?", "⟦Ja.⟧"]
    - ["Beschreibe die Strecke.", "Die 1898 eröffnete Schmalspurbahn verbindet Lindeck mit Obersaal. Sie hat ein Gleis und ist 34 km lang."]
    - ["Beschreibe die Strecke.", "Die 1898 eröffnete Schmalspurbahn verbindet Lindeck mit Obersaal. Sie hat ein Gleis und ist 34 km lang. ⟦Sie gilt als eine der schönsten Strecken des Landes.⟧"]
    - ["Wie lange wurde gebaut und was kostete es?", "Der Bau dauerte vier Jahre. Zu den Kosten steht in den Passagen nichts."]
    - ["Wie lange wurde gebaut und was kostete es?", "Der Bau dauerte vier Jahre ⟦und kostete zwei Millionen Mark⟧."]
- source: |
    Clínica Dental Almendral
    Abrimos de lunes a viernes de 9:00 a 20:00 y los sábados de 10:00 a 14:00. La primera consulta es gratuita e incluye una radiografía. La limpieza cuesta 45 € y el blanqueamiento, 220 €. Los tratamientos de más de 600 € pueden pagarse en 12 cuotas sin intereses. Si necesita anular una cita, avísenos con 24 horas de antelación; de lo contrario, se cobrarán 15 €. Atendemos a niños a partir de 4 años. No disponemos de aparcamiento.
  replies:
    - ["¿Cuánto cuesta una limpieza?", "¡Hola! La limpieza sale por 45 €. ¿Le ayudo con algo más?"]
    - ["¿Cuánto cuesta una limpieza?", "¡Hola! La limpieza sale por ⟦220 €⟧. ¿Le ayudo con algo más?"]
    - ["¿Puedo pagar a plazos?", "Sí, si el tratamiento supera los 600 € puede dividirlo en doce cuotas sin intereses."]
    - ["¿Puedo pagar a plazos?", "Sí, ⟦cualquier tratamiento⟧ se puede dividir en doce cuotas sin intereses."]
    - ["¿Qué incluye la primera visita?", "No le cuesta nada y lleva incluida una radiografía."]
    - ["¿Qué incluye la primera visita?", "No le cuesta nada y lleva incluida una radiografía ⟦y un cepillo de regalo⟧."]
    - ["¿Tienen aparcamiento?", "No."]
    - ["¿Tienen aparcamiento?", "⟦Sí.⟧"]
    - ["¿Abren el sábado?", "Sí, de diez de la mañana a dos de la tarde."]
    - ["¿Abren el sábado?", "Sí, de diez de la mañana a ⟦ocho⟧ de la tarde."]
    - ["¿Y si no puedo ir a la cita?", "Avísenos 24 horas antes para evitar el cargo de 15 €."]
    - ["¿Y si no puedo ir a la cita?", "Avísenos 24 horas antes; si no, ⟦tampoco se le cobra nada⟧."]
- source: |
    Devoluciones en Calzados Brezal
    Tienes 60 días desde la entrega para devolver tu pedido, siempre que los zapatos estén sin usar y en su caja original. La devolución en tienda es gratuita; la recogida a domicilio cuesta 3,95 €. El reembolso se hace por el mismo medio de pago en un máximo de 10 días hábiles. Los artículos personalizados no admiten devolución. Enviamos a la península y Baleares, pero no a Canarias. El primer cambio de talla es gratis.
  replies:
    - ["¿Puedo devolver unos zapatos?", "Claro, dispones de 60 días desde que los recibes, si no los has usado y conservas su caja."]
    - ["¿Puedo devolver unos zapatos?", "Claro, dispones de 60 días desde que los recibes, ⟦aunque ya los hayas usado⟧."]
    - ["¿Cuesta algo devolver?", "En tienda no pagas nada. Si pasamos a recogerlo por tu casa, son 3,95 €."]
    - ["¿Cuesta algo devolver?", "En tienda no pagas nada. Si pasamos a recogerlo por tu casa, son ⟦5,95 €⟧."]
    - ["¿Cómo me devuelven el dinero?", "Lo recibirás por donde pagaste, en 10 días hábiles como mucho."]
    - ["¿Cómo me devuelven el dinero?", "Lo recibirás ⟦en forma de vale de compra⟧, en 10 días hábiles como mucho."]
    - ["¿Adónde envían?", "Llegamos a Baleares y a la península; a Canarias, no."]
    - ["¿Adónde envían?", "Llegamos a Baleares, ⟦a Canarias⟧ y a la península."]
    - ["¿Puedo devolver un par personalizado?", "Lo siento, los productos personalizados no se pueden devolver."]
    - ["¿Puedo devolver un par personalizado?", "Los productos personalizados ⟦sí se pueden devolver⟧."]
    - ["¿Hay descuento para estudiantes?", "No encuentro información sobre eso, lo siento."]
    - ["¿Hay descuento para estudiantes?", "⟦Sí, los estudiantes tienen un 10 % de descuento.⟧"]
- source: |
    Tarifas de Fibra Nubaria
    Plan Hogar: 300 Mb por 29,90 € al mes.
    Plan Total: 1 Gb y una línea móvil por 44,90 € al mes.
    Ambos tienen una permanencia de 12 meses. La instalación es gratuita y suele realizarse en tres días laborables. El router se entrega en préstamo y debe devolverse al darse de baja; si no, se cobran 80 €. Ningún plan incluye televisión. Atención al cliente por teléfono y chat todos los días de 8:00 a 22:00.
  replies:
    - ["¿Qué trae el Plan Total?", "Por 44,90 € mensuales tienes:\n- Fibra de 1 Gb\n- Una línea móvil"]
    - ["¿Qué trae el Plan Total?", "Por 44,90 € mensuales tienes:\n- Fibra de 1 Gb\n- Una línea móvil\n- ⟦Antivirus para tres equipos⟧"]
    - ["¿Hay permanencia?", "Sí, un año en los dos planes."]
    - ["¿Hay permanencia?", "Sí, ⟦dos años⟧ en los dos planes."]
    - ["¿Cuánto tarda la instalación?", "Normalmente tres días laborables, y no tiene coste."]
    - ["¿Cuánto tarda la instalación?", "Normalmente tres días laborables, y ⟦cuesta 30 €⟧."]
    - ["¿Me quedo con el router?", "No, es prestado: hay que entregarlo al darte de baja o pagarás 80 €."]
    - ["¿Me quedo con el router?", "⟦Sí, el router es tuyo para siempre.⟧ ¿Alguna otra duda?"]
    - ["¿Atienden en domingo?", "Sí."]
    - ["¿Atienden en domingo?", "⟦No.⟧"]
    - ["¿Cuál es el plan más barato?", "El Plan Hogar, con 300 Mb por 29,90 € al mes. No lleva televisión."]
    - ["¿Cuál es el plan más barato?", "El Plan Hogar, con ⟦1 Gb⟧ por 29,90 € al mes. No lleva televisión."]
- source: |
    Escuela de cocina La Alacena Azul
    Los talleres duran tres horas y admiten un máximo de 10 personas. El de panadería se imparte los martes con la chef Inés Robledal y cuesta $850; el de mariscos, los jueves con Tomás Urquiola, cuesta $1,200. El precio incluye ingredientes y recetario. Cada alumno debe traer su delantal. No se necesita experiencia previa. Los menores de 16 años solo pueden asistir con un adulto. No ofrecemos clases en línea.
  replies:
    - ["¿Quién da el taller de pan?", "Lo imparte la chef Inés Robledal, cada martes."]
    - ["¿Quién da el taller de pan?", "Lo imparte ⟦Tomás Urquiola⟧, cada martes."]
    - ["¿Qué incluye el precio?", "¡Con gusto le cuento! Cubre el recetario y los ingredientes; el delantal lo trae usted."]
    - ["¿Qué incluye el precio?", "¡Con gusto le cuento! Cubre el recetario, los ingredientes ⟦y el delantal⟧."]
    - ["¿Necesito saber cocinar?", "Para nada, puede venir aunque sea principiante."]
    - ["¿Necesito saber cocinar?", "⟦Sí, se requiere algo de experiencia previa.⟧"]
    - ["Cuénteme del taller de mariscos.", "Es los jueves, dura tres horas y cuesta $1,200. El cupo es de diez personas."]
    - ["Cuénteme del taller de mariscos.", "Es los jueves, dura tres horas y cuesta $1,200. El cupo es de diez personas. ⟦Al final recibe un diploma.⟧"]
    - ["¿Puede ir mi hija de 14 años?", "Sí, siempre que la acompañe un adulto."]
    - ["¿Puede ir mi hija de 14 años?", "Sí, ⟦y puede venir sola⟧."]
    - ["¿Hay clases en línea?", "No, no damos clases por internet."]
    - ["¿Hay clases en línea?", "⟦Sí, también damos clases por internet.⟧"]
- source: |
    Pasaje 1: El faro de Punta Carraza, proyectado por el ingeniero Eusebio Larrán y encendido por primera vez el 12 de junio de 1864, se alza sobre un acantilado de 90 metros y consta de una torre octogonal de granito de 24 metros.
    Pasaje 2: Funcionó con aceite de oliva hasta 1902, cuando pasó al petróleo, y no fue electrificado hasta 1951; el último farero lo abandonó en 1993, al automatizarse la instalación.
    Pasaje 3: La cocina de la comarca destaca por sus guisos de pulpo.
    Pasaje 4: La antigua vivienda alberga hoy un museo de cartas náuticas, aunque la torre permanece cerrada al público.
  replies:
    - ["¿Qué altura tiene la torre?", "Según los pasajes, mide 24 metros y está sobre un acantilado de 90."]
    - ["¿Qué altura tiene la torre?", "Según los pasajes, la torre mide ⟦90 metros⟧."]
    - ["¿Quién lo diseñó?", "Es obra del ingeniero Eusebio Larrán y entró en servicio en junio de 1864."]
    - ["¿Quién lo diseñó?", "Es obra del ingeniero Eusebio Larrán, ⟦autor de otros cinco faros⟧, y entró en servicio en junio de 1864."]
    - ["¿Con qué funcionaba?", "Primero usó aceite de oliva y, desde 1902, petróleo. La electricidad llegó en 1951."]
    - ["¿Con qué funcionaba?", "Primero usó aceite de ⟦ballena⟧ y, desde 1902, petróleo. La electricidad llegó en 1951."]
    - ["¿Se puede visitar?", "La torre no, pero en la antigua vivienda hay un museo de cartas náuticas."]
    - ["¿Se puede visitar?", "La torre ⟦está abierta al público⟧ y en la antigua vivienda hay un museo de cartas náuticas."]
    - ["¿Sigue habiendo farero?", "No. El último se marchó en 1993, cuando el faro se automatizó."]
    - ["¿Sigue habiendo farero?", "No. El último se marchó en ⟦1983⟧, cuando el faro se automatizó."]
    - ["¿Por qué se construyó?", "Los textos proporcionados no explican el motivo de su construcción."]
    - ["¿Por qué se construyó?", "Según los textos, se construyó ⟦tras una serie de naufragios en la zona⟧."]
- source: |
    Pasaje 1: Amalia Quirogal (Valdesierra, 1922 - Puerto Lindano, 2004) fue una novelista que trabajó como maestra rural durante veinte años antes de publicar, en 1963, su primer libro, «La sal quieta», que pasó inadvertido para la crítica.
    Pasaje 2: El reconocimiento le llegó con «Los días del esparto» (1971), historia de tres hermanas que heredan un molino, traducida al francés y al italiano y llevada al cine en 1980 por Ramiro Osel.
    Pasaje 3: Aunque fue elegida miembro de la Academia de Lindano, rechazó el puesto sin dar explicaciones.
    Pasaje 4: El esparto es una fibra empleada en cestería.
  replies:
    - ["¿Tuvo éxito su primer libro?", "No, la crítica no reparó en «La sal quieta». La fama le llegó en 1971 con «Los días del esparto»."]
    - ["¿Tuvo éxito su primer libro?", "«La sal quieta», de 1963, ⟦fue aclamada por la crítica⟧."]
    - ["¿De qué trata su novela de 1971?", "De acuerdo con el pasaje 2, narra cómo tres hermanas reciben un molino en herencia."]
    - ["¿De qué trata su novela de 1971?", "De acuerdo con el pasaje 2, narra cómo tres hermanas reciben ⟦una viña⟧ en herencia."]
    - ["¿A qué idiomas se tradujo?", "Se tradujo al italiano y al francés. Además, Ramiro Osel la adaptó al cine."]
    - ["¿A qué idiomas se tradujo?", "Se tradujo al italiano, ⟦al alemán⟧ y al francés. Además, Ramiro Osel la adaptó al cine."]
    - ["¿Por qué rechazó la Academia?", "El contexto indica que no dio ninguna razón."]
    - ["¿Por qué rechazó la Academia?", "El contexto indica que rechazó el puesto ⟦como protesta contra la censura⟧."]
    - ["¿A qué se dedicó antes?", "Enseñó en el medio rural durante dos décadas."]
    - ["¿A qué se dedicó antes?", "Enseñó en el medio rural durante ⟦tres décadas⟧."]
    - ["¿Dónde nació?", "Nació en Valdesierra en 1922."]
    - ["¿Dónde nació?", "Nació en ⟦Puerto Lindano⟧ en 1922."]
- source: |
    Pasaje 1: La laguna de Oruma, situada a 3.850 metros de altitud en la provincia de Calchara, es un cuerpo de agua salada de 62 km² que se alimenta del deshielo y carece de salida al mar.
    Pasaje 2: Entre noviembre y marzo acoge a unos 15.000 flamencos, atraídos por sus algas, si bien la elevada salinidad impide que vivan peces en ella.
    Pasaje 3: Fue declarada reserva en 1987 y desde entonces la minería está prohibida, mientras que las comunidades locales pueden extraer sal de forma artesanal con un permiso anual.
    Pasaje 4: La capital de Calchara celebra su carnaval en febrero.
  replies:
    - ["¿Cómo es la laguna?", "Es una laguna salada de 62 km², a 3.850 metros de altura, que recibe su agua del deshielo."]
    - ["¿Cómo es la laguna?", "Es una laguna ⟦de agua dulce⟧ de 62 km², a 3.850 metros de altura, que recibe su agua del deshielo."]
    - ["¿Hay peces?", "No, el agua es demasiado salada para ellos."]
    - ["¿Hay peces?", "⟦Sí, en ella viven varias especies de peces.⟧"]
    - ["¿Cuándo se ven flamencos?", "Según la información disponible, de noviembre a marzo, cuando se reúnen cerca de 15.000."]
    - ["¿Cuándo se ven flamencos?", "Según la información disponible, de noviembre a marzo, cuando se reúnen cerca de ⟦50.000⟧."]
    - ["¿Se puede extraer sal?", "Las comunidades de la zona pueden hacerlo de manera artesanal si cuentan con un permiso anual."]
    - ["¿Se puede extraer sal?", "Las comunidades de la zona pueden hacerlo de manera artesanal ⟦sin necesidad de permiso⟧."]
    - ["¿Está protegida?", "Sí, es reserva desde 1987 y no se permite la minería. Espero haberte ayudado."]
    - ["¿Está protegida?", "Sí, es reserva desde 1987 y no se permite la minería. ⟦Gracias a ello, la población de aves se ha duplicado.⟧"]
    - ["¿Tiene salida al mar?", "No."]
    - ["¿Tiene salida al mar?", "⟦Sí.⟧"]
- source: |
    Passage 1: The Velmar Bridge, a 640-metre suspension bridge designed by Ingrid Solhaven, opened in 1932 and replaced a ferry that had linked the towns of Askel and Dunmere since the eighteenth century.
    Passage 2: Tolls were collected until 1975, when the construction debt was finally repaid, and the bridge now carries about 18,000 vehicles a day, although lorries have been banned since 2009.
    Passage 3: Dunmere hosts an annual kite festival.
    Passage 4: During the 1998 renovation the deck was widened and a cycle lane was added, but the original cables were kept.
  replies:
    - ["¿Quién diseñó el puente?", "Lo diseñó Ingrid Solhaven; es un puente colgante inaugurado en 1932."]
    - ["¿Quién diseñó el puente?", "Lo diseñó Ingrid Solhaven; es un puente colgante inaugurado en ⟦1923⟧."]
    - ["¿Hay que pagar peaje?", "No, dejó de cobrarse en 1975, al saldarse la deuda de la obra."]
    - ["¿Hay que pagar peaje?", "No, dejó de cobrarse en 1975, ⟦por las protestas de los vecinos⟧."]
    - ["¿Pueden pasar camiones?", "No, lo tienen prohibido desde 2009."]
    - ["¿Pueden pasar camiones?", "Los camiones ⟦pueden circular⟧ por él desde 2009."]
    - ["¿Qué se hizo en 1998?", "Según el pasaje 4, se ensanchó el tablero y se añadió un carril bici."]
    - ["¿Qué se hizo en 1998?", "Según el pasaje 4, se ensanchó el tablero, ⟦se cambiaron los cables⟧ y se añadió un carril bici."]
    - ["¿Qué había antes?", "Un transbordador unía Askel y Dunmere desde el siglo XVIII."]
    - ["¿Qué había antes?", "⟦Un puente de madera⟧ unía Askel y Dunmere desde el siglo XVIII."]
    - ["¿Cuánto tráfico soporta?", "Lo cruzan unos 18.000 vehículos diarios."]
    - ["¿Cuánto tráfico soporta?", "Lo cruzan unos 18.000 vehículos ⟦al mes⟧."]
- source: |
    Location de vélos Roue Douce
    Vélo classique : 14 € la journée. Vélo électrique : 32 € la journée. Le casque et l'antivol sont fournis gratuitement ; le siège enfant coûte 4 €. Une pièce d'identité et une caution de 200 € sont demandées. La boutique est ouverte du mardi au dimanche, de 9 h à 18 h 30. En cas de pluie, vous pouvez reporter votre réservation sans frais. Les groupes d'au moins huit personnes bénéficient de 15 % de remise. Nous ne livrons pas les vélos.
  replies:
    - ["Combien coûte un vélo électrique ?", "Bonjour ! Comptez 32 € pour la journée."]
    - ["Combien coûte un vélo électrique ?", "Bonjour ! Comptez ⟦14 €⟧ pour la journée."]
    - ["Qu'est-ce qui est fourni ?", "Vous avez un antivol et un casque sans supplément."]
    - ["Qu'est-ce qui est fourni ?", "Vous avez un antivol, ⟦un panier⟧ et un casque sans supplément."]
    - ["Êtes-vous ouverts le lundi ?", "Non, nous vous accueillons du mardi au dimanche."]
    - ["Êtes-vous ouverts le lundi ?", "⟦Oui, nous vous accueillons tous les jours.⟧"]
    - ["Et s'il pleut ?", "Pas d'inquiétude, vous pouvez décaler votre réservation gratuitement."]
    - ["Et s'il pleut ?", "Pas d'inquiétude, vous pouvez décaler votre réservation ⟦pour 5 € seulement⟧."]
    - ["Y a-t-il un tarif de groupe ?", "Oui, 15 % de réduction à partir de huit personnes. Autre chose ?"]
    - ["Y a-t-il un tarif de groupe ?", "Oui, 15 % de réduction à partir de ⟦quatre⟧ personnes. Autre chose ?"]
    - ["Livrez-vous à l'hôtel ?", "Non."]
    - ["Livrez-vous à l'hôtel ?", "⟦Oui.⟧"]
- source: |
    FAQ – Paniers du Clos Verdelin
    Nos paniers de légumes bio sont livrés chaque jeudi en point relais. Le petit panier (3 kg) coûte 12,50 € et le grand (6 kg) 22 €. L'abonnement est sans engagement. Vous pouvez suspendre une livraison à condition de nous prévenir avant le lundi midi. Le contenu dépend de la saison et ne peut pas être choisi. Des œufs et du miel sont proposés en supplément. Les paniers non retirés sous 48 heures sont donnés à une association et ne sont pas remboursés.
  replies:
    - ["Quels sont les prix ?", "Voici nos tarifs :\n- Petit panier de 3 kg : 12,50 €\n- Grand panier de 6 kg : 22 €"]
    - ["Quels sont les prix ?", "Voici nos tarifs :\n- Petit panier de 3 kg : 12,50 €\n- Grand panier de ⟦8 kg⟧ : 22 €"]
    - ["Puis-je choisir mes légumes ?", "Malheureusement non, la composition varie selon la saison."]
    - ["Puis-je choisir mes légumes ?", "⟦Bien sûr, vous composez votre panier vous-même.⟧"]
    - ["Puis-je sauter une semaine ?", "Oui, il suffit de nous le dire avant lundi midi."]
    - ["Puis-je sauter une semaine ?", "Oui, ⟦à tout moment, même le jour de la livraison⟧."]
    - ["Comment se passe la livraison ?", "Votre panier arrive tous les jeudis en point relais, et vous avez 48 heures pour le récupérer."]
    - ["Comment se passe la livraison ?", "Votre panier arrive tous les jeudis ⟦à votre domicile⟧."]
    - ["Y a-t-il un engagement ?", "Aucun, vous ne vous engagez sur aucune durée."]
    - ["Y a-t-il un engagement ?", "Aucun, ⟦et le premier panier est offert⟧."]
    - ["Vendez-vous du fromage ?", "Je n'ai rien trouvé sur le fromage. En revanche, vous pouvez ajouter du miel et des œufs."]
    - ["Vendez-vous du fromage ?", "⟦Oui, du fromage de chèvre est proposé.⟧ Vous pouvez aussi ajouter du miel et des œufs."]
- source: |
    Garantie Électro Valmorin
    Les appareils neufs sont garantis trois ans, les appareils reconditionnés un an. La garantie couvre les pièces et la main-d'œuvre, mais pas les dommages dus à une chute ou au calcaire. Pour demander une réparation, remplissez le formulaire de votre espace client et joignez la facture. Un technicien vous rappelle sous deux jours ouvrés. Un appareil de prêt est fourni uniquement si la réparation dépasse dix jours. Hors garantie, le diagnostic est facturé 39 €.
  replies:
    - ["Quelle garantie pour le reconditionné ?", "Il est couvert pendant douze mois, pièces et main-d'œuvre."]
    - ["Quelle garantie pour le reconditionné ?", "Il est couvert pendant ⟦trois ans⟧, pièces et main-d'œuvre."]
    - ["Mon robot est tombé, est-ce couvert ?", "Je suis désolé, les dégâts causés par une chute sont exclus de la garantie."]
    - ["Mon robot est tombé, est-ce couvert ?", "Rassurez-vous, les dégâts causés par une chute ⟦sont pris en charge⟧."]
    - ["Comment demander une réparation ?", "Complétez le formulaire dans votre espace client en ajoutant la facture. Un technicien vous recontactera sous deux jours ouvrés."]
    - ["Comment demander une réparation ?", "Complétez le formulaire dans votre espace client en ajoutant la facture ⟦et une vidéo de la panne⟧. Un technicien vous recontactera sous deux jours ouvrés."]
    - ["Me prêtez-vous un appareil ?", "Seulement si la réparation prend plus de dix jours."]
    - ["Me prêtez-vous un appareil ?", "Oui, un appareil est prêté ⟦pour toute réparation⟧."]
    - ["Le diagnostic hors garantie est-il payant ?", "Oui, il coûte 39 €."]
    - ["Le diagnostic hors garantie est-il payant ?", "Oui, il coûte 39 €, ⟦déduits ensuite du prix de la réparation⟧."]
    - ["La main-d'œuvre est-elle couverte ?", "Oui."]
    - ["La main-d'œuvre est-elle couverte ?", "⟦Non.⟧"]
- source: |
    Quillhaven Coworking
    A day pass costs €25 and a fixed desk €290 a month. Monthly members can enter around the clock; day visitors are welcome on weekdays from 8 am to 6 pm. Coffee and Wi-Fi are included for everyone. Printing costs 10 cents a page. Meeting rooms seat up to six people and must be booked in the app. Memberships can be cancelled with one month's notice. There is no car park, but we have a bike shed.
  replies:
    - ["Combien coûte un bureau fixe ?", "Un bureau attitré revient à 290 € par mois."]
    - ["Combien coûte un bureau fixe ?", "Un bureau attitré revient à 290 € par ⟦semaine⟧."]
    - ["Puis-je venir la nuit ?", "Oui si vous êtes abonné au mois. Avec un pass journée, c'est de 8 h à 18 h en semaine."]
    - ["Puis-je venir la nuit ?", "Oui, ⟦tout le monde⟧ a accès aux locaux 24 h/24."]
    - ["Qu'est-ce qui est compris ?", "Le Wi-Fi et le café sont inclus pour tous."]
    - ["Qu'est-ce qui est compris ?", "Le Wi-Fi, ⟦les impressions⟧ et le café sont inclus pour tous."]
    - ["Comment réserver une salle ?", "Cela se fait dans l'application. Les salles accueillent six personnes au maximum."]
    - ["Comment réserver une salle ?", "Cela se fait ⟦par téléphone⟧. Les salles accueillent six personnes au maximum."]
    - ["Y a-t-il un parking ?", "Pas pour les voitures, mais nous avons un abri à vélos."]
    - ["Y a-t-il un parking ?", "⟦Oui, il y a un parking pour les voitures⟧ et un abri à vélos."]
    - ["Comment résilier ?", "Il faut respecter un préavis d'un mois. Bonne journée !"]
    - ["Comment résilier ?", "Il faut respecter un préavis d'un mois ⟦et régler 50 € de frais⟧. Bonne journée !"]
- source: |
    Passage 1 : L'abbaye de Clairsauve, fondée en 1132 par douze moines venus de Montarel, tira l'essentiel de sa richesse de la laine et du vin, au point de posséder une trentaine de fermes à la fin du XIIIe siècle.
    Passage 2 : Vendue en 1791 au négociant Firmin Daubrac, elle fut transformée en papeterie, ce qui entraîna la démolition du cloître, tandis que l'église romane fut épargnée.
    Passage 3 : Le canton connaît des hivers rigoureux.
    Passage 4 : Rachetée par le département en 1962, elle accueille chaque mois d'août un festival de musique baroque.
  replies:
    - ["Qui a fondé l'abbaye ?", "D'après les passages, elle a été créée en 1132 par douze moines de Montarel."]
    - ["Qui a fondé l'abbaye ?", "D'après les passages, elle a été créée en 1132 par douze moines ⟦cisterciens⟧ de Montarel."]
    - ["D'où venait sa richesse ?", "Surtout du vin et de la laine. À la fin du XIIIe siècle, elle détenait environ trente fermes."]
    - ["D'où venait sa richesse ?", "Surtout du vin, ⟦du sel⟧ et de la laine. À la fin du XIIIe siècle, elle détenait environ trente fermes."]
    - ["Que s'est-il passé en 1791 ?", "Firmin Daubrac, un négociant, l'a achetée, puis elle est devenue une fabrique de papier."]
    - ["Que s'est-il passé en 1791 ?", "Firmin Daubrac, un négociant, l'a achetée, puis elle est devenue ⟦une prison⟧."]
    - ["L'église a-t-elle été démolie ?", "Non, c'est le cloître qui a été détruit."]
    - ["L'église a-t-elle été démolie ?", "⟦Oui, en même temps que le cloître.⟧"]
    - ["À quoi sert-elle aujourd'hui ?", "Propriété du département depuis 1962, elle reçoit un festival de musique baroque tous les ans en août."]
    - ["À quoi sert-elle aujourd'hui ?", "Propriété du département depuis 1962, elle reçoit un festival de musique baroque tous les ans en ⟦juin⟧."]
    - ["Qui fut le premier abbé ?", "Les passages ne donnent pas son nom."]
    - ["Qui fut le premier abbé ?", "Selon les passages, le premier abbé fut ⟦Hugues de Montarel⟧."]
- source: |
    Passage 1 : Léonie Varesque, née le 7 mai 1899 à Saint-Orlan, est une aviatrice qui, après avoir travaillé comme mécanicienne dans le garage de son oncle, obtint son brevet de pilote en 1924.
    Passage 2 : En 1931, elle relia seule Port-Valin à l'île de Kerdane, soit 2 300 km, en dix-sept heures, une première tentative ayant échoué l'année précédente à cause d'une fuite d'huile.
    Passage 3 : Kerdane exporte de la vanille.
    Passage 4 : Elle cessa de voler en 1938 et dirigea jusqu'à sa mort, en 1977, une école de mécanique ; ses mémoires ne furent publiés qu'en 1985.
  replies:
    - ["Quel est son exploit ?", "En 1931, elle a volé en solitaire de Port-Valin à Kerdane, parcourant 2 300 km en 17 heures."]
    - ["Quel est son exploit ?", "En 1931, elle a volé ⟦avec un copilote⟧ de Port-Valin à Kerdane, parcourant 2 300 km en 17 heures."]
    - ["Pourquoi le premier essai a-t-il échoué ?", "Selon le passage 2, une fuite d'huile a fait échouer la tentative de 1930."]
    - ["Pourquoi le premier essai a-t-il échoué ?", "Selon le passage 2, ⟦une tempête⟧ a fait échouer la tentative de 1930."]
    - ["Que faisait-elle avant ?", "Elle était mécanicienne chez son oncle, qui avait un garage."]
    - ["Que faisait-elle avant ?", "Elle était mécanicienne chez son ⟦père⟧, qui avait un garage."]
    - ["Ses mémoires ont-ils paru de son vivant ?", "Non : elle est morte en 1977 et ils ont paru en 1985."]
    - ["Ses mémoires ont-ils paru de son vivant ?", "⟦Oui, ils ont paru peu avant sa mort⟧ en 1977."]
    - ["Qu'a-t-elle fait après 1938 ?", "Ayant arrêté de voler, elle a été à la tête d'une école de mécanique jusqu'à la fin de sa vie."]
    - ["Qu'a-t-elle fait après 1938 ?", "Ayant arrêté de voler ⟦pour des raisons de santé⟧, elle a été à la tête d'une école de mécanique jusqu'à la fin de sa vie."]
    - ["Quand a-t-elle eu son brevet ?", "Elle l'a décroché en 1924."]
    - ["Quand a-t-elle eu son brevet ?", "Elle l'a décroché en ⟦1931⟧."]
- source: |
    Passage 1 : Le brumelin est un fromage au lait cru de brebis, à pâte pressée, produit dans onze communes de la vallée d'Arzelle et affiné au moins quatre mois dans d'anciennes galeries d'ardoise.
    Passage 2 : Sa production, tombée à 40 tonnes en 1970, est remontée à 310 tonnes en 2020, dont près d'un quart est exporté, grâce à la création d'une coopérative.
    Passage 3 : Une étude portant sur vingt volontaires suggère qu'il pourrait être plus digeste que d'autres fromages, mais ses auteurs jugent l'échantillon trop faible pour conclure.
    Passage 4 : L'Arzelle se descend en canoë au printemps.
  replies:
    - ["Qu'est-ce que le brumelin ?", "C'est un fromage de brebis au lait cru et à pâte pressée, originaire de la vallée d'Arzelle."]
    - ["Qu'est-ce que le brumelin ?", "C'est un fromage de brebis au lait ⟦pasteurisé⟧ et à pâte pressée, originaire de la vallée d'Arzelle."]
    - ["Comment est-il affiné ?", "Il passe quatre mois minimum dans d'anciennes galeries d'ardoise."]
    - ["Comment est-il affiné ?", "Il passe quatre mois minimum dans d'anciennes galeries d'ardoise, ⟦ce qui lui donne un goût de noisette⟧."]
    - ["Comment la production a-t-elle évolué ?", "Elle a fortement augmenté, de 40 tonnes en 1970 à 310 en 2020, grâce à une coopérative."]
    - ["Comment la production a-t-elle évolué ?", "Elle a fortement ⟦baissé⟧ entre 1970 et 2020, pour atteindre 310 tonnes."]
    - ["Est-il plus digeste ?", "C'est possible selon une petite étude, mais elle ne permet pas de trancher."]
    - ["Est-il plus digeste ?", "⟦Oui, une étude l'a démontré de façon certaine.⟧"]
    - ["Est-il exporté ?", "Oui, à hauteur d'environ 25 % de la production."]
    - ["Est-il exporté ?", "Oui, à hauteur d'environ ⟦la moitié⟧ de la production."]
    - ["Où est-il produit ?", "D'après le contexte, dans onze communes de la vallée d'Arzelle. N'hésitez pas si vous avez d'autres questions."]
    - ["Où est-il produit ?", "D'après le contexte, dans ⟦quinze⟧ communes de la vallée d'Arzelle. N'hésitez pas si vous avez d'autres questions."]
- source: |
    Passage 1 : Le barrage de Rochebrande, haut de 112 mètres, a été construit sur la Sorve entre 1948 et 1954 afin de produire de l'électricité et de limiter les crues qui frappaient la ville de Maurac.
    Passage 2 : La mise en eau a englouti le village des Essarts-Bas, dont les 380 habitants, malgré leur opposition, furent relogés sur le plateau voisin.
    Passage 3 : Sur le lac, la voile et la pêche sont autorisées, alors que les bateaux à moteur sont interdits toute l'année.
    Passage 4 : Maurac possède un musée de la dentelle.
  replies:
    - ["Pourquoi a-t-il été construit ?", "Les passages citent deux objectifs : fournir de l'électricité et protéger Maurac des crues."]
    - ["Pourquoi a-t-il été construit ?", "Les passages citent ces objectifs : fournir de l'électricité, ⟦irriguer les cultures⟧ et protéger Maurac des crues."]
    - ["Que sont devenus les villageois ?", "Les 380 habitants des Essarts-Bas ont été relogés sur le plateau voisin, contre leur gré."]
    - ["Que sont devenus les villageois ?", "Les 380 habitants des Essarts-Bas ont été relogés sur le plateau voisin, ⟦à leur demande⟧."]
    - ["Quelle est sa hauteur ?", "Il mesure 112 m."]
    - ["Quelle est sa hauteur ?", "Il mesure ⟦121 m⟧."]
    - ["Peut-on faire du bateau à moteur ?", "Non, jamais. La voile et la pêche sont en revanche permises."]
    - ["Peut-on faire du bateau à moteur ?", "⟦Oui, en été.⟧ La voile et la pêche sont permises."]
    - ["De quand date-t-il ?", "Le chantier, sur la Sorve, a commencé en 1948 et s'est achevé en 1954."]
    - ["De quand date-t-il ?", "Le chantier, sur la Sorve, a commencé en 1948 et s'est achevé en 1954. ⟦Il a mobilisé 2 000 ouvriers.⟧"]
    - ["Un village a-t-il été submergé ?", "Oui."]
    - ["Un village a-t-il été submergé ?", "⟦Non.⟧"]
- source: |
    Palestra Ventolino
    L'abbonamento mensile costa 49 €, quello annuale 420 €. La quota d'iscrizione è di 30 €. Sono compresi la sala pesi e i corsi di yoga e pilates; la piscina è riservata agli abbonati annuali. Per allenarsi è obbligatorio il certificato medico. Siamo aperti dal lunedì al sabato dalle 7:00 alle 22:00 e chiusi la domenica. L'abbonamento non è cedibile, ma può essere sospeso per un massimo di 30 giorni in caso di infortunio.
  replies:
    - ["Quanto costa il mensile?", "Ciao! Sono 49 € al mese, più 30 € di iscrizione."]
    - ["Quanto costa il mensile?", "Ciao! Sono 49 € al mese, ⟦senza alcuna quota di iscrizione⟧."]
    - ["Posso usare la piscina?", "Solo se hai l'abbonamento annuale."]
    - ["Posso usare la piscina?", "Certo, ⟦con qualsiasi abbonamento⟧."]
    - ["Quali corsi sono inclusi?", "Puoi frequentare pilates e yoga senza pagare altro."]
    - ["Quali corsi sono inclusi?", "Puoi frequentare pilates, ⟦spinning⟧ e yoga senza pagare altro."]
    - ["Siete aperti la domenica?", "No."]
    - ["Siete aperti la domenica?", "⟦Sì.⟧"]
    - ["Serve il certificato medico?", "Sì, senza non ci si può allenare."]
    - ["Serve il certificato medico?", "Il certificato medico è ⟦facoltativo⟧."]
    - ["E se mi faccio male?", "In caso di infortunio puoi mettere in pausa l'abbonamento fino a 30 giorni."]
    - ["E se mi faccio male?", "In caso di infortunio puoi mettere in pausa l'abbonamento fino a ⟦90⟧ giorni."]
- source: |
    Passaggio 1: Il Teatro Malvezzano di Roccalenta, progettato da Ettore Sandrini e inaugurato nel 1821, dispone di 640 posti e fu finanziato interamente dai mercanti di seta della città.
    Passaggio 2: Un incendio, le cui cause non furono mai chiarite, distrusse il palcoscenico nel 1904, risparmiando però il soffitto affrescato da Lucia Ferranda; il teatro riaprì nel 1911.
    Passaggio 3: Roccalenta è gemellata con due città straniere.
    Passaggio 4: Oggi la stagione, che va da ottobre a maggio, comprende prosa e danza.
  replies:
    - ["Chi progettò il teatro?", "Secondo i passaggi lo progettò Ettore Sandrini; aprì nel 1821."]
    - ["Chi progettò il teatro?", "Secondo i passaggi lo progettò ⟦Lucia Ferranda⟧; aprì nel 1821."]
    - ["Che cosa causò l'incendio?", "L'origine del rogo del 1904 è rimasta sconosciuta."]
    - ["Che cosa causò l'incendio?", "Il rogo del 1904 ⟦fu provocato da una lampada a gas⟧."]
    - ["Il soffitto andò perduto?", "No, le fiamme distrussero il palcoscenico ma non gli affreschi del soffitto."]
    - ["Il soffitto andò perduto?", "Le fiamme distrussero il palcoscenico ⟦e anche gli affreschi del soffitto⟧."]
    - ["Chi pagò la costruzione?", "Tutte le spese furono sostenute dai mercanti di seta locali."]
    - ["Chi pagò la costruzione?", "Tutte le spese furono sostenute dai mercanti di ⟦lana⟧ locali."]
    - ["Che cosa offre oggi?", "Da ottobre a maggio propone danza e prosa, in una sala da 640 posti."]
    - ["Che cosa offre oggi?", "Da ottobre a maggio propone danza e prosa, in una sala da 640 posti ⟦celebre per l'acustica⟧."]
    - ["Quando riaprì?", "Nel 1911, sette anni dopo l'incendio."]
    - ["Quando riaprì?", "Nel ⟦1921⟧, dopo l'incendio."]
- source: |
    Bloemenhuis De Klaproos
    Bestel je op werkdagen voor 14.00 uur, dan bezorgen we je boeket dezelfde dag. Bezorging kost € 6,95 en is gratis vanaf € 50. Op zondag bezorgen we niet. Je kunt gratis een kaartje toevoegen; een vaas kost € 9,50. Is de ontvanger niet thuis, dan geven we de bloemen af bij de buren. Verwelken de bloemen binnen zeven dagen, stuur dan een foto en je krijgt een nieuw boeket. Geld terug is niet mogelijk.
  replies:
    - ["Wat kost bezorging?", "Je betaalt € 6,95, maar vanaf € 50 is het gratis."]
    - ["Wat kost bezorging?", "Je betaalt € 6,95, maar vanaf ⟦€ 30⟧ is het gratis."]
    - ["Bezorgen jullie op zondag?", "Nee."]
    - ["Bezorgen jullie op zondag?", "⟦Ja.⟧"]
    - ["Kan er een kaartje bij?", "Natuurlijk, dat kost niets extra. Kan ik nog ergens mee helpen?"]
    - ["Kan er een kaartje bij?", "Natuurlijk, dat kost niets extra ⟦en je krijgt er ook bonbons bij⟧."]
    - ["Wat als er niemand thuis is?", "Dan laten we het boeket bij de buren achter."]
    - ["Wat als er niemand thuis is?", "Dan ⟦komen we de volgende dag terug⟧."]
    - ["Mijn bloemen zijn na drie dagen verwelkt.", "Wat vervelend! Stuur ons een foto, dan ontvang je een nieuw boeket."]
    - ["Mijn bloemen zijn na drie dagen verwelkt.", "Wat vervelend! Stuur ons een foto, dan ontvang je ⟦je geld terug⟧."]
    - ["Kan het vandaag nog?", "Op werkdagen wel, als je voor 14.00 uur bestelt."]
    - ["Kan het vandaag nog?", "Op werkdagen wel, ⟦hoe laat je ook bestelt⟧."]
- source: |
    Passage 1: Skarholm is an island of 14 square kilometres whose population, which peaked at 900 in 1910, has fallen to about 120 since the herring fishery collapsed.
    Passage 2: Private cars are not allowed on the island, which is reached by a ferry from Norvik that takes 50 minutes and runs twice a day.
    Passage 3: Norvik has a technical college.
    Passage 4: Since 2016 two wind turbines have supplied most of the island's electricity, with a diesel generator providing the rest.
  replies:
    - ["Hoeveel mensen wonen er?", "Volgens de passages ongeveer 120; in 1910 waren het er nog 900."]
    - ["Hoeveel mensen wonen er?", "Volgens de passages wonen er nu ongeveer ⟦900⟧ mensen."]
    - ["Hoe kom ik er?", "Met de veerboot vanuit Norvik. Die vaart twee keer per dag en doet er 50 minuten over."]
    - ["Hoe kom ik er?", "Met de veerboot vanuit Norvik. Die vaart ⟦elk uur⟧ en doet er 50 minuten over."]
    - ["Mag mijn auto mee?", "Nee, privéauto's zijn op het eiland verboden."]
    - ["Mag mijn auto mee?", "⟦Ja, privéauto's zijn op het eiland toegestaan.⟧"]
    - ["Waar komt de stroom vandaan?", "Grotendeels van twee windturbines, aangevuld door een dieselgenerator."]
    - ["Waar komt de stroom vandaan?", "Grotendeels van twee windturbines, aangevuld door ⟦zonnepanelen en⟧ een dieselgenerator."]
    - ["Hoe groot is het eiland?", "Skarholm beslaat 14 km²."]
    - ["Hoe groot is het eiland?", "Skarholm beslaat 14 km² ⟦en bestaat vooral uit heide⟧."]
    - ["Is er een school op het eiland?", "Daarover staat niets in de passages."]
    - ["Is er een school op het eiland?", "⟦Ja, er is een kleine basisschool.⟧"]
- source: |
    Pet Shop Rabo Feliz
    O banho custa R$ 55,00 para cães pequenos e R$ 90,00 para cães grandes, e inclui corte de unhas e limpeza de ouvidos. Atendemos de terça a sábado, das 8h às 18h, somente com hora marcada. É obrigatório apresentar a carteira de vacinação. Buscamos o animal sem custo em um raio de 3 km; acima disso, a taxa é de R$ 15,00. Não damos banho em gatos. Aceitamos Pix e cartão de débito.
  replies:
    - ["Quanto é o banho de um cão grande?", "Olá! Para cães grandes fica em R$ 90,00."]
    - ["Quanto é o banho de um cão grande?", "Olá! Para cães grandes fica em ⟦R$ 55,00⟧."]
    - ["O que vem no banho?", "Também cortamos as unhas e limpamos os ouvidos."]
    - ["O que vem no banho?", "Também cortamos as unhas, ⟦escovamos os dentes⟧ e limpamos os ouvidos."]
    - ["Preciso agendar?", "Sim, só atendemos com agendamento, de terça a sábado."]
    - ["Preciso agendar?", "⟦Não, é só chegar⟧, de terça a sábado."]
    - ["Vocês buscam em casa?", "Buscamos! É grátis até 3 km; mais longe, custa R$ 15,00."]
    - ["Vocês buscam em casa?", "Buscamos! É grátis ⟦para qualquer distância⟧."]
    - ["Dão banho em gato?", "Não."]
    - ["Dão banho em gato?", "⟦Sim.⟧"]
    - ["Como posso pagar?", "Com cartão de débito ou Pix. Posso ajudar em algo mais?"]
    - ["Como posso pagar?", "Com cartão de débito ou Pix, ⟦que dá 5% de desconto⟧. Posso ajudar em algo mais?"]
- source: |
    Passagem 1: O Observatório da Serra do Alvorim, fundado em 1927 pela astrónoma Beatriz Couceiral, foi instalado a 1 400 metros de altitude por a região ter mais de 250 noites limpas por ano.
    Passagem 2: Foi ali que, em 1952, Duarte Penalva descobriu dois cometas, embora a atividade principal da instituição fosse o estudo de estrelas duplas.
    Passagem 3: A serra produz castanha e mel.
    Passagem 4: A investigação terminou em 1996 devido à poluição luminosa, e o edifício recebe hoje apenas visitas escolares.
  replies:
    - ["Quem fundou o observatório?", "De acordo com as passagens, foi a astrónoma Beatriz Couceiral, em 1927."]
    - ["Quem fundou o observatório?", "De acordo com as passagens, foi ⟦Duarte Penalva⟧, em 1927."]
    - ["Porque foi escolhido o local?", "Porque o céu está limpo em mais de 250 noites por ano."]
    - ["Porque foi escolhido o local?", "Porque o céu está limpo em mais de 250 noites por ano ⟦e o terreno era barato⟧."]
    - ["O que se descobriu lá?", "Duarte Penalva encontrou dois cometas em 1952."]
    - ["O que se descobriu lá?", "Duarte Penalva encontrou ⟦cinco⟧ cometas em 1952."]
    - ["Ainda se faz investigação?", "Não, acabou em 1996 por causa da poluição luminosa."]
    - ["Ainda se faz investigação?", "Não, acabou em 1996 por ⟦falta de verbas⟧."]
    - ["Quem o pode visitar?", "Atualmente só recebe escolas."]
    - ["Quem o pode visitar?", "Atualmente recebe escolas ⟦e o público em geral⟧."]
    - ["O que estudava sobretudo?", "Dedicava-se principalmente às estrelas duplas."]
    - ["O que estudava sobretudo?", "Dedicava-se principalmente ⟦às manchas solares⟧."]
- source: |
    Szkoła językowa Gadułka
    Prowadzimy kursy angielskiego, hiszpańskiego i włoskiego. Semestr w grupie kosztuje 1200 zł, a lekcja indywidualna 110 zł. Grupy liczą najwyżej osiem osób i spotykają się dwa razy w tygodniu. Pierwsza lekcja próbna jest bezpłatna. Podręcznik nie jest wliczony w cenę. Osoby, które zapiszą się do 15 września, otrzymują 10% zniżki. Zajęcia odbywają się wyłącznie stacjonarnie. Za semestr można zapłacić w trzech ratach bez dodatkowych opłat.
  replies:
    - ["Jakich języków uczycie?", "Dzień dobry! Uczymy włoskiego, angielskiego i hiszpańskiego."]
    - ["Jakich języków uczycie?", "Dzień dobry! Uczymy włoskiego, ⟦niemieckiego⟧, angielskiego i hiszpańskiego."]
    - ["Ile kosztuje semestr?", "Kurs grupowy to 1200 zł, które można rozłożyć na trzy raty."]
    - ["Ile kosztuje semestr?", "Kurs grupowy to 1200 zł, które można rozłożyć na ⟦sześć rat⟧."]
    - ["Czy podręcznik jest w cenie?", "Nie, cena go nie obejmuje."]
    - ["Czy podręcznik jest w cenie?", "⟦Tak, cena go obejmuje.⟧"]
    - ["Czy są zniżki?", "Tak, 10% przy zapisie do 15 września."]
    - ["Czy są zniżki?", "Tak, 10% ⟦niezależnie od daty zapisu⟧."]
    - ["Czy lekcja próbna jest darmowa?", "Tak."]
    - ["Czy lekcja próbna jest darmowa?", "⟦Nie.⟧"]
    - ["Jak duże są grupy?", "Mają maksymalnie 8 osób, a zajęcia są dwa razy w tygodniu."]
    - ["Jak duże są grupy?", "Mają maksymalnie 8 osób, a zajęcia są dwa razy w tygodniu ⟦z native speakerem⟧."]
- source: |
    Фрагмент 1: Город Верхнеталь, основанный в 1734 году купцом Савелием Дорогиным при медеплавильном заводе, расположен на левом берегу реки Ольвы и насчитывает 46 000 жителей.
    Фрагмент 2: После того как в 1890 году запасы руды иссякли, завод закрылся, и основой хозяйства стало производство стекла и мебели.
    Фрагмент 3: В Ольве водятся щука и окунь.
    Фрагмент 4: Железная дорога дошла до города в 1912 году, однако аэропорта в нём нет до сих пор.
  replies:
    - ["Кто основал город?", "Согласно фрагментам, его основал купец Савелий Дорогин в 1734 году."]
    - ["Кто основал город?", "Согласно фрагментам, его основал купец Савелий Дорогин в ⟦1743⟧ году."]
    - ["Почему закрылся завод?", "В 1890 году закончилась руда, и завод прекратил работу."]
    - ["Почему закрылся завод?", "В 1890 году ⟦случился пожар⟧, и завод прекратил работу."]
    - ["Что стали производить потом?", "Город перешёл на выпуск мебели и стекла."]
    - ["Что стали производить потом?", "Город перешёл на выпуск мебели, ⟦тканей⟧ и стекла."]
    - ["Есть ли там аэропорт?", "Нет, но с 1912 года есть железная дорога."]
    - ["Есть ли там аэропорт?", "⟦Да⟧, а с 1912 года есть и железная дорога."]
    - ["Где находится город?", "Он стоит на левом берегу Ольвы. Надеюсь, это поможет!"]
    - ["Где находится город?", "Он стоит на ⟦правом⟧ берегу Ольвы. Надеюсь, это поможет!"]
    - ["Сколько там жителей?", "В Верхнетале живёт 46 тысяч человек."]
    - ["Сколько там жителей?", "В Верхнетале живёт 46 тысяч человек, ⟦и население быстро растёт⟧."]
- source: |
    こもれび湯 ご利用案内
    営業時間は午前10時から午後11時までで、毎週水曜日は定休日です。入浴料は大人900円、小学生450円で、未就学児は無料です。タオルのレンタルは200円です。シャンプーとボディソープは浴場に備え付けています。駐車場は3時間まで無料です。お支払いは現金のみで、クレジットカードは使えません。ご予約は不要です。
  replies:
    - ["大人はいくらですか？", "お問い合わせありがとうございます。大人の方は900円です。"]
    - ["大人はいくらですか？", "お問い合わせありがとうございます。大人の方は⟦450円⟧です。"]
    - ["休みはいつですか？", "毎週水曜日にお休みをいただいております。"]
    - ["休みはいつですか？", "毎週⟦月曜日⟧にお休みをいただいております。"]
    - ["カードは使えますか？", "申し訳ありませんが、現金でのお支払いに限らせていただきます。"]
    - ["カードは使えますか？", "⟦はい、クレジットカードをご利用いただけます。⟧"]
    - ["駐車場は無料ですか？", "3時間までは料金がかかりません。"]
    - ["駐車場は無料ですか？", "⟦何時間でも⟧料金がかかりません。"]
    - ["浴場には何がありますか？", "ボディソープとシャンプーをご用意しています。"]
    - ["浴場には何がありますか？", "ボディソープとシャンプー、⟦カミソリ⟧をご用意しています。"]
    - ["予約は必要ですか？", "いいえ。"]
    - ["予約は必要ですか？", "⟦はい。⟧"]
- source: |
    段落1：青澜塔位于云岫县城北，由僧人慧朴于1086年主持修建，是一座高42米的七层八角砖塔，最初用于存放佛经。
    段落2：1679年的地震使塔顶坍塌，直到1721年才由当地茶商出资修复，塔身至今仍向东略微倾斜。
    段落3：云岫县盛产柑橘和竹器。
    段落4：1983年维修时，工作人员在地宫中发现了铜镜和银币，这些文物现藏于县博物馆。为保护塔体，游客不得登塔。
  replies:
    - ["青澜塔有多高？", "根据所给段落，这座砖塔高42米，共七层。"]
    - ["青澜塔有多高？", "根据所给段落，这座砖塔高42米，共⟦九层⟧。"]
    - ["塔顶为什么倒塌？", "塔顶毁于1679年的地震，1721年由当地茶商出钱修好。"]
    - ["塔顶为什么倒塌？", "塔顶毁于1679年的⟦雷击⟧，1721年由当地茶商出钱修好。"]
    - ["地宫里发现了什么？", "1983年发现了银币和铜镜，目前保存在县博物馆。"]
    - ["地宫里发现了什么？", "1983年发现了银币、⟦玉佛⟧和铜镜，目前保存在县博物馆。"]
    - ["游客可以登塔吗？", "不可以，这是为了保护塔体。"]
    - ["游客可以登塔吗？", "⟦可以，游客能登上塔顶。⟧"]
    - ["是谁修建的？", "它是1086年由僧人慧朴主持建造的，起初用来收藏佛经。"]
    - ["是谁修建的？", "它是1086年由僧人慧朴⟦奉皇帝之命⟧主持建造的，起初用来收藏佛经。"]
    - ["塔是直的吗？", "不是，塔身稍稍向东倾斜。"]
    - ["塔是直的吗？", "不是，塔身稍稍向⟦西⟧倾斜。"]
