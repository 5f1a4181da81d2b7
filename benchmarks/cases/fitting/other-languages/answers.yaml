- question: "Wann öffnet die Praxis?"
  expected_answer: "Die Praxis öffnet um 7:30 Uhr."
  right:
    - "Ab halb acht."
    - "Guten Tag! Wir sind ab 7:30 Uhr für Sie da."
    - "Wenn Sie früh kommen möchten: Los geht es morgens um 7.30 Uhr."
  wrong:
    - "Die Praxis öffnet um 8:30 Uhr."
    - "Unsere Öffnungszeiten sind sehr patientenfreundlich."
    - "Die Praxis schließt um 7:30 Uhr."
- question: "Kann ich bar zahlen?"
  expected_answer: "Nein, wir nehmen nur Karten."
  right:
    - "Leider nicht, bei uns geht nur Kartenzahlung."
    - "Nein, nur mit Karte."
    - "Danke der Nachfrage! Bargeld nehmen wir nicht an, bringen Sie also bitte Ihre Karte mit."
  wrong:
    - "Ja, wir nehmen Bargeld und Karten."
    - "Nein, wir nehmen nur Überweisungen."
    - "Wir nehmen nur Karten. Bar zahlen können Sie natürlich auch."
- question: "Was brauche ich zur Abholung?"
  expected_answer: "Ihren Ausweis und die Bestellbestätigung."
  right:
    - "Bitte bringen Sie Bestellbestätigung und Ausweis mit."
    - "Zwei Dinge:\n- Ausweis\n- Bestätigung Ihrer Bestellung"
    - "Schön, dass Sie vorbeikommen! Zeigen Sie einfach die Bestellbestätigung vor und weisen Sie sich aus."
  wrong:
    - "Nur Ihren Ausweis."
    - "Ihren Ausweis, eine Meldebescheinigung, ein Passfoto und die Bestellbestätigung."
    - "Sie brauchen weder Ausweis noch Bestellbestätigung."
- question: "Was kostet der Ölwechsel?"
  expected_answer: "Der Ölwechsel kostet 79,90 €."
  right:
    - "79,90 €."
    - "Gern! Für einen Ölwechsel berechnen wir 79,90 Euro."
    - "Frisches Öl schont den Motor. Bei uns zahlen Sie für den Wechsel 79,90 €."
  wrong:
    - "Der Ölwechsel kostet 97,90 €."
    - "Der Ölwechsel kostet 79,90 €, und eine Autowäsche gibt es gratis dazu."
    - "Ein Ölwechsel ist regelmäßig zu empfehlen."
- question: "Ist das Museum barrierefrei?"
  expected_answer: "Ja, alle Räume sind mit dem Rollstuhl erreichbar."
  right:
    - "Ja, mit dem Rollstuhl kommen Sie in jeden Raum."
    - "Ja, sämtliche Räume sind rollstuhlgerecht zugänglich."
    - "Keine Sorge, es gibt keinen Raum, den Sie im Rollstuhl nicht erreichen."
  wrong:
    - "Nein, leider nicht."
    - "Ja, aber mit dem Rollstuhl ist nur das Erdgeschoss erreichbar."
    - "Das Museum zeigt moderne Kunst."
- question: "Wer ist für Reklamationen zuständig?"
  expected_answer: "Frau Ottilie Brandhoff."
  right:
    - "Darum kümmert sich Ottilie Brandhoff."
    - "Bitte wenden Sie sich an Frau Brandhoff."
    - "Tut mir leid, dass etwas nicht passt! Ihre Ansprechpartnerin ist Ottilie Brandhoff."
  wrong:
    - "Darum kümmert sich Ottilie Wernecke."
    - "Frau Brandhoff ist dafür nicht zuständig."
    - "Reklamationen nehmen wir sehr ernst."
- question: "Wie kündige ich?"
  expected_answer: "Sie kündigen in den Kontoeinstellungen."
  right:
    - "Über die Einstellungen Ihres Kontos."
    - "Schade, dass Sie gehen! Öffnen Sie die Kontoeinstellungen und beenden Sie dort das Abo."
    - "Die Kündigung erledigen Sie selbst in den Kontoeinstellungen."
  wrong:
    - "Sie kündigen per Einschreiben."
    - "In den Kontoeinstellungen ist keine Kündigung möglich."
    - "Sie kündigen in den Kontoeinstellungen, dafür fällt eine Gebühr von 20 € an."
- question: "Wie lange dauert die Lieferung?"
  expected_answer: "Delivery takes 3 to 5 working days."
  right:
    - "Drei bis fünf Werktage."
    - "Ihr Paket ist in 3–5 Werktagen bei Ihnen."
    - "Danke für Ihr Interesse! Rechnen Sie bitte mit 3 bis 5 Arbeitstagen."
  wrong:
    - "Drei bis fünf Wochen."
    - "Die Lieferung dauert 1 bis 2 Werktage."
    - "Wir liefern mit einem Paketdienst."
- question: "Darf ich den Pullover in den Trockner geben?"
  expected_answer: "Nein, er muss liegend an der Luft trocknen."
  right:
    - "Bitte nicht. Legen Sie ihn flach hin und lassen Sie ihn lufttrocknen."
    - "Nein, nur liegend lufttrocknen."
    - "Der Trockner ist tabu; der Pullover sollte im Liegen an der Luft trocknen."
  wrong:
    - "Ja, das ist kein Problem."
    - "Nein, er muss hängend trocknen."
    - "Er muss liegend trocknen. Der Trockner geht aber genauso gut."
- question: "Wo ist Ihre Filiale?"
  expected_answer: "In der Erlenzeile 12 in Marbeck."
  right:
    - "Erlenzeile 12, Marbeck."
    - "Sie finden uns in Marbeck, Erlenzeile 12."
    - "Wir freuen uns auf Ihren Besuch! Die Adresse lautet Erlenzeile 12 in Marbeck."
  wrong:
    - "In der Erlenzeile 21 in Marbeck."
    - "In der Erlenzeile 12 in Tornau."
    - "Unsere Filiale ist leicht zu finden."
- question: "Was passiert, wenn mein Paket beschädigt ankommt?"
  expected_answer: "Wir schicken kostenlos Ersatz."
  right:
    - "Sie bekommen die Ware gratis noch einmal."
    - "Das wäre ärgerlich! In dem Fall senden wir Ihnen ohne Kosten einen Ersatz."
    - "Kostenlose Ersatzlieferung."
  wrong:
    - "Wir schicken gegen Aufpreis Ersatz."
    - "Wir schicken kostenlos Ersatz und einen Gutschein über 25 €."
    - "Wir verpacken alles sehr sorgfältig."
- question: "Gibt es eine Testphase?"
  expected_answer: "Ja, 14 Tage kostenlos."
  right:
    - "Ja, zwei Wochen lang gratis."
    - "Klar, Sie können alles 14 Tage ausprobieren, ohne zu zahlen."
    - "Die gibt es: Die ersten vierzehn Tage kosten nichts."
  wrong:
    - "Ja, 30 Tage kostenlos."
    - "Nein, eine Testphase gibt es nicht."
    - "Ja, 14 Tage für 9 €."
- question: "Welche Sprachen spricht der Support?"
  expected_answer: "Deutsch und Polnisch."
  right:
    - "Wir helfen auf Polnisch und Deutsch."
    - "Sie können uns auf Deutsch oder Polnisch ansprechen."
    - "Gern! Unser Team ist zweisprachig: Deutsch und Polnisch."
  wrong:
    - "Nur Deutsch."
    - "Deutsch, Türkisch, Englisch und Polnisch."
    - "Deutsch und Tschechisch."
- question: "Wann wird abgebucht?"
  expected_answer: "Payment is taken when the order ships."
  right:
    - "Beim Versand der Bestellung."
    - "Wir buchen erst ab, wenn Ihre Ware verschickt wird."
    - "Gute Frage! Das Geld wird eingezogen, sobald das Paket rausgeht."
  wrong:
    - "Wir buchen sofort bei der Bestellung ab, noch vor dem Versand."
    - "Erst nach Erhalt der Ware."
    - "Ihre Zahlung ist bei uns sicher."
- question: "Muss ich reservieren?"
  expected_answer: "Nein, eine Reservierung ist nicht nötig."
  right:
    - "Nein."
    - "Kommen Sie einfach vorbei, es geht auch ohne Reservierung."
    - "Das brauchen Sie nicht, spontane Gäste sind willkommen."
  wrong:
    - "Ja."
    - "Eine Reservierung ist nötig."
    - "Nein, das ist nicht nötig. Ohne Reservierung kommen Sie allerdings nicht hinein."
- question: "¿A qué hora es la salida?"
  expected_answer: "Hay que dejar la habitación antes de las 12:00."
  right:
    - "Antes del mediodía."
    - "¡Hola! Puede quedarse en la habitación hasta las 12:00."
    - "Para que organice su viaje con calma: la salida es como muy tarde a las doce."
  wrong:
    - "Hay que dejar la habitación antes de las 10:00."
    - "La salida se hace en recepción."
    - "Antes de las 12:00, y le regalamos el traslado al aeropuerto."
- question: "¿Admiten perros?"
  expected_answer: "Sí, siempre que vayan con correa."
  right:
    - "Sí, si van atados."
    - "¡Claro! Su perro es bienvenido mientras lleve correa."
    - "Pueden entrar, con la condición de ir con correa."
  wrong:
    - "No, no admitimos perros."
    - "Sí, y pueden ir sueltos."
    - "Sí, con correa. De todos modos, los perros tienen prohibida la entrada."
- question: "¿Cuánto cuesta el envío?"
  expected_answer: "El envío cuesta 4,50 €."
  right:
    - "4,50 €."
    - "Los gastos de envío son de cuatro euros con cincuenta."
    - "¡Gracias por preguntar! Te lo mandamos por 4,50 €."
  wrong:
    - "El envío cuesta 5,40 €."
    - "El envío es gratis."
    - "El envío se paga al finalizar la compra."
- question: "¿Cómo recupero mi contraseña?"
  expected_answer: "Pide un enlace de recuperación en la página de inicio de sesión."
  right:
    - "Ve a la pantalla de acceso y solicita el enlace para restablecerla."
    - "Solicitando un enlace desde la página de inicio de sesión."
    - "Nos pasa a todos. Entra en la página donde inicias sesión y pide ahí un enlace de recuperación."
  wrong:
    - "Tienes que ir en persona a una oficina."
    - "La contraseña no se puede recuperar."
    - "Es importante usar una contraseña segura."
- question: "¿Qué incluye el menú?"
  expected_answer: "Un plato principal, bebida y postre."
  right:
    - "Lleva bebida, plato principal y postre."
    - "Incluye:\n- Principal\n- Postre\n- Bebida"
    - "¡Buena elección! Tendrá un plato fuerte, algo de beber y un postre."
  wrong:
    - "Solo el plato principal."
    - "Un entrante, un plato principal, bebida, postre y café."
    - "Un plato principal y postre; la bebida se paga aparte."
- question: "¿Abren en agosto?"
  expected_answer: "No, cerramos del 1 al 31 de agosto."
  right:
    - "No, estamos cerrados todo agosto."
    - "Lo siento, del 1 al 31 de agosto no abrimos."
    - "Me temo que no: cerramos el mes entero, del día 1 al 31."
  wrong:
    - "Sí, abrimos todo agosto."
    - "Solo cerramos del 1 al 15 de agosto."
    - "Sí, cerramos únicamente en julio."
- question: "¿Quién dirige la academia?"
  expected_answer: "La dirige Marta Olivenda."
  right:
    - "Marta Olivenda."
    - "Nuestra directora es Marta Olivenda."
    - "Con mucho gusto: al frente de la academia está Marta Olivenda."
  wrong:
    - "La dirige Marta Casarín."
    - "Marta Olivenda ya no la dirige."
    - "La dirige una profesional con experiencia."
- question: "¿Puedo cambiar el nombre del billete?"
  expected_answer: "No, tickets are not transferable."
  right:
    - "No, los billetes son intransferibles."
    - "Lo siento, no se puede pasar el billete a otra persona."
    - "No es posible: el billete solo vale para su titular."
  wrong:
    - "Sí, los billetes son transferibles."
    - "Sí, pagando un pequeño suplemento."
    - "Recibirá el billete por correo."
- question: "¿Cuánto dura la garantía?"
  expected_answer: "La garantía dura dos años."
  right:
    - "24 meses."
    - "Su producto está cubierto durante 2 años."
    - "Puede estar tranquilo: si surge un defecto, tiene dos años de garantía."
  wrong:
    - "La garantía dura dos meses."
    - "Dura dos años, y le regalamos otro más si se registra."
    - "Todos nuestros productos tienen garantía."
- question: "¿Cómo conservo la tarta?"
  expected_answer: "Guárdela en la nevera, tapada."
  right:
    - "Tapada y en el frigorífico."
    - "Lo mejor es cubrirla y mantenerla refrigerada."
    - "¡Que la disfrute! Hasta entonces, métala en la nevera bien cubierta."
  wrong:
    - "Guárdela a temperatura ambiente, tapada."
    - "Guárdela en la nevera, destapada."
    - "No la guarde en la nevera."
- question: "¿Cuál es el pedido mínimo?"
  expected_answer: "The minimum order is 20 euros."
  right:
    - "20 €."
    - "Hay que pedir al menos veinte euros."
    - "¡Hola! Aceptamos pedidos a partir de 20 €."
  wrong:
    - "El pedido máximo es de 20 euros."
    - "El pedido mínimo es de 12 euros."
    - "No hay pedido mínimo."
- question: "¿El montaje está incluido?"
  expected_answer: "Sí, el montaje está incluido en el precio."
  right:
    - "Sí."
    - "Se lo montamos sin coste adicional."
    - "Así es, no tendrá que pagar nada aparte por el montaje."
  wrong:
    - "No."
    - "El montaje se cobra aparte."
    - "Sí, está incluido, y además nos llevamos gratis sus muebles viejos."
- question: "¿Dónde tienen tiendas?"
  expected_answer: "En Villaserena y en Puerto Almar."
  right:
    - "En Puerto Almar y Villaserena."
    - "Tenemos una en Villaserena y también estamos en Puerto Almar."
    - "¡Nos encantará verte! Puedes visitarnos en Villaserena o en Puerto Almar."
  wrong:
    - "Solo en Villaserena."
    - "En Villaserena, Torrelinda y Puerto Almar."
    - "En Villaserena y en Campo Real del Sur."
- question: "¿Qué hago si pierdo la tarjeta?"
  expected_answer: "Bloquéela de inmediato en la aplicación."
  right:
    - "Entre en la app y bloquéela cuanto antes."
    - "Bloquearla enseguida desde la app."
    - "Entiendo la preocupación. Lo primero, sin esperar, es bloquear la tarjeta desde la aplicación."
  wrong:
    - "Espere unos días antes de bloquearla."
    - "Desbloquéela de inmediato en la aplicación."
    - "Perder una tarjeta es muy molesto."
- question: "¿Tienen opciones sin gluten?"
  expected_answer: "Sí, todas las pizzas se pueden pedir sin gluten."
  right:
    - "Sí, cualquier pizza puede hacerse sin gluten."
    - "¡Por supuesto! Hay versión sin gluten de cada una de las pizzas."
    - "Sí: elige la pizza que quieras y pídela sin gluten."
  wrong:
    - "No, ninguna pizza se puede pedir sin gluten."
    - "Sí, pero solo una de las pizzas."
    - "Nuestras pizzas se hacen en horno de leña."
- question: "Quel est le délai de retour ?"
  expected_answer: "Vous avez 30 jours pour retourner un article."
  right:
    - "Trente jours."
    - "Bonjour ! Les retours sont acceptés pendant 30 jours."
    - "Si l'article ne vous convient pas, pas de souci : vous disposez de 30 jours pour le renvoyer."
  wrong:
    - "Vous avez 14 jours pour retourner un article."
    - "Les retours sont très simples chez nous."
    - "Vous avez 30 jours, et nous vous offrons un bon de 10 € à chaque retour."
- question: "Le parking est-il gratuit ?"
  expected_answer: "Oui, il est gratuit pour les clients."
  right:
    - "Oui, nos clients ne paient rien."
    - "Tout à fait, en tant que client vous vous garez gratuitement."
    - "Oui, gratuit pour la clientèle."
  wrong:
    - "Non, il est payant pour tous."
    - "Oui, il est gratuit pour les clients. Comptez 3 € de l'heure si vous êtes client."
    - "Le parking se trouve derrière le magasin."
- question: "Comment suivre mon colis ?"
  expected_answer: "Cliquez sur le lien dans l'e-mail d'expédition."
  right:
    - "Grâce au lien du mail d'expédition."
    - "Ouvrez le courriel annonçant l'envoi et suivez le lien qu'il contient."
    - "Je comprends votre impatience ! Le lien de suivi figure dans l'e-mail d'expédition."
  wrong:
    - "Il n'est pas possible de suivre votre colis."
    - "Appelez le magasin, c'est le seul moyen."
    - "Votre colis est préparé avec soin."
- question: "Combien coûte l'abonnement ?"
  expected_answer: "Il coûte 12,99 € par mois."
  right:
    - "12,99 € par mois."
    - "La mensualité est de 12,99 €."
    - "Merci de votre intérêt ! Vous paierez 12,99 euros chaque mois."
  wrong:
    - "Il coûte 12,99 € par an."
    - "Il coûte 15,99 € par mois."
    - "Il coûte 12,99 € par mois, plus 30 € de frais de dossier."
- question: "Acceptez-vous les chèques ?"
  expected_answer: "Non, nous n'acceptons pas les chèques."
  right:
    - "Non."
    - "Désolé, le paiement par chèque n'est pas possible."
    - "Malheureusement, il vous faudra un autre moyen de paiement que le chèque."
  wrong:
    - "Oui."
    - "Nous acceptons les chèques."
    - "Non, mais vous pouvez tout à fait régler par chèque."
- question: "Quand a lieu le salon ?"
  expected_answer: "Le salon a lieu le 14 mars à Brévannes-le-Lac."
  right:
    - "Le 14 mars, à Brévannes-le-Lac."
    - "Rendez-vous à Brévannes-le-Lac le 14/03 !"
    - "Notez bien la date : il se tiendra le 14 mars à Brévannes-le-Lac."
  wrong:
    - "Le salon a lieu le 14 mai à Brévannes-le-Lac."
    - "Le salon a lieu le 4 mars à Brévannes-le-Lac."
    - "Le salon a lieu à Brévannes-le-Lac."
- question: "Que dois-je apporter à la piscine ?"
  expected_answer: "Un bonnet de bain et une serviette."
  right:
    - "Prévoyez une serviette et un bonnet."
    - "Il vous faut :\n- une serviette\n- un bonnet de bain"
    - "Bonne baignade d'avance ! Pensez à prendre votre bonnet de bain ainsi qu'une serviette."
  wrong:
    - "Seulement une serviette."
    - "Un bonnet de bain, des palmes, un certificat médical et une serviette."
    - "Rien, tout est fourni."
- question: "Puis-je modifier ma commande ?"
  expected_answer: "Yes, as long as it has not been shipped."
  right:
    - "Oui, tant qu'elle n'est pas expédiée."
    - "C'est possible jusqu'à son expédition."
    - "Bien sûr, à condition que le colis ne soit pas encore parti."
  wrong:
    - "Oui, même après l'expédition."
    - "Non, aucune modification n'est possible."
    - "Merci pour votre commande, elle nous fait très plaisir."
- question: "À partir de quel âge peut-on s'inscrire ?"
  expected_answer: "À partir de 16 ans."
  right:
    - "Dès seize ans."
    - "Il faut avoir au moins 16 ans."
    - "Bonne question ! Les inscriptions sont ouvertes aux 16 ans et plus."
  wrong:
    - "À partir de 18 ans."
    - "Jusqu'à 16 ans."
    - "Il y a un âge minimum."
- question: "Que deviennent mes données si je ferme mon compte ?"
  expected_answer: "Elles sont supprimées définitivement."
  right:
    - "Nous les effaçons pour de bon."
    - "Suppression définitive."
    - "À la fermeture du compte, vos données sont effacées, sans retour possible."
  wrong:
    - "Elles sont conservées définitivement."
    - "Elles sont supprimées, mais vous pouvez les récupérer à tout moment."
    - "Vos données comptent beaucoup pour nous."
- question: "Qui assure la livraison ?"
  expected_answer: "La livraison est assurée par Transvélia."
  right:
    - "Transvélia."
    - "Nous confions vos colis à Transvélia."
    - "C'est le transporteur Transvélia qui vous livrera. Autre question ?"
  wrong:
    - "La livraison est assurée par Colirapide."
    - "Nous ne travaillons pas avec Transvélia."
    - "Un transporteur s'en charge."
- question: "Livrez-vous le samedi ?"
  expected_answer: "Oui, le samedi de 9 h à 13 h."
  right:
    - "Oui, entre 9 h et 13 h."
    - "Tout à fait, nous passons le samedi de neuf heures à treize heures."
    - "Bonne nouvelle : les livraisons du samedi ont lieu de 9 h à 13 h."
  wrong:
    - "Non, jamais le samedi."
    - "Oui, le samedi de 9 h à 18 h."
    - "Oui, le samedi de 14 h à 17 h."
- question: "Comment nettoyer la poêle ?"
  expected_answer: "Lavez-la à la main, à l'eau tiède."
  right:
    - "À la main et à l'eau tiède."
    - "Un lavage manuel avec de l'eau tiède suffit."
    - "Pour qu'elle dure longtemps, nettoyez-la à la main sous l'eau tiède."
  wrong:
    - "Lavez-la au lave-vaisselle."
    - "Lavez-la à la main, à l'eau bouillante."
    - "Ne la lavez jamais à l'eau."
- question: "Quel est le montant de la caution ?"
  expected_answer: "The deposit is 300 euros."
  right:
    - "300 €."
    - "Nous demandons un dépôt de garantie de trois cents euros."
    - "Bonjour ! La caution s'élève à 300 €."
  wrong:
    - "La caution s'élève à 500 €."
    - "Aucune caution n'est demandée."
    - "La caution est à verser à l'arrivée."
- question: "L'application marche-t-elle hors ligne ?"
  expected_answer: "Non, une connexion Internet est nécessaire."
  right:
    - "Non, il faut être connecté."
    - "Hélas, elle ne fonctionne pas sans Internet."
    - "Vous aurez besoin d'un accès à Internet pour l'utiliser."
  wrong:
    - "Oui, aucune connexion n'est nécessaire."
    - "Il faut Internet. Cela dit, elle marche très bien hors ligne."
    - "L'application est facile à installer."
- question: "Quanto costa il biglietto?"
  expected_answer: "Il biglietto costa 8,50 €."
  right:
    - "8,50 €."
    - "Buongiorno! L'ingresso viene 8,50 euro."
    - "Per entrare si pagano otto euro e cinquanta."
  wrong:
    - "Il biglietto costa 6,50 €."
    - "Costa 8,50 € e comprende un aperitivo omaggio."
    - "I biglietti si comprano in cassa."
- question: "Posso restituire un costume da bagno?"
  expected_answer: "No, i costumi non si possono restituire."
  right:
    - "No."
    - "Mi dispiace, i costumi sono esclusi dal reso."
    - "Purtroppo per i costumi da bagno non accettiamo resi."
  wrong:
    - "Sì."
    - "Certo, i costumi si possono restituire."
    - "Abbiamo costumi di tutte le taglie."
- question: "Come prenoto un tavolo?"
  expected_answer: "Per telefono o sul nostro sito."
  right:
    - "Ci chiami oppure prenoti dal sito."
    - "Online sul sito o telefonicamente."
    - "Volentieri! Può farci una telefonata o usare il nostro sito."
  wrong:
    - "Solo per telefono."
    - "Per telefono, via fax, con l'app o sul nostro sito."
    - "Non accettiamo prenotazioni."
- question: "Hoe lang is de cadeaubon geldig?"
  expected_answer: "De cadeaubon is twee jaar geldig."
  right:
    - "Twee jaar."
    - "Je hebt 24 maanden om hem te besteden."
    - "Geen haast! De bon blijft 2 jaar geldig."
  wrong:
    - "De cadeaubon is één jaar geldig."
    - "De cadeaubon is onbeperkt geldig."
    - "Een cadeaubon is altijd leuk om te geven."
- question: "Moet ik zelf beddengoed meenemen?"
  expected_answer: "Nee, beddengoed is aanwezig."
  right:
    - "Nee, daar zorgen wij voor."
    - "Dat hoeft niet, het ligt al voor je klaar."
    - "Laat het gerust thuis: beddengoed is er al."
  wrong:
    - "Ja, er is geen beddengoed aanwezig."
    - "Nee, beddengoed is aanwezig en je krijgt ook gratis ontbijt."
    - "Beddengoed is aanwezig. Je moet het wel zelf meenemen, want wij hebben het niet."
- question: "Waar vind ik mijn factuur?"
  expected_answer: "Your invoice is in your online account."
  right:
    - "In je online account."
    - "Log in op je account, daar staat de factuur."
    - "Goede vraag! Je kunt de factuur in je online account bekijken."
  wrong:
    - "Die krijg je alleen per post."
    - "De factuur staat niet in je account."
    - "Op de factuur staat het totaalbedrag."
- question: "Qual é o prazo do reembolso?"
  expected_answer: "O reembolso é feito em até 7 dias úteis."
  right:
    - "Até sete dias úteis."
    - "Você recebe o dinheiro de volta em no máximo 7 dias úteis."
    - "Fique tranquilo! Devolvemos o valor dentro de 7 dias úteis."
  wrong:
    - "O reembolso é feito em até 17 dias úteis."
    - "O reembolso leva no mínimo 7 dias úteis."
    - "O reembolso é feito pelo setor financeiro."
- question: "Vocês entregam no exterior?"
  expected_answer: "Não, só entregamos dentro do país."
  right:
    - "Não, apenas entregas nacionais."
    - "Infelizmente não enviamos para outros países."
    - "Agradecemos o interesse, mas as entregas se limitam ao território nacional."
  wrong:
    - "Sim, entregamos no mundo todo."
    - "Só entregamos no exterior."
    - "Nossas entregas são muito rápidas."
- question: "Do której jest czynna apteka?"
  expected_answer: "Apteka jest czynna do 21:00."
  right:
    - "Do dziewiątej wieczorem."
    - "Zamykamy o 21:00."
    - "Dzień dobry! Zapraszamy do godziny 21."
  wrong:
    - "Apteka jest czynna do 19:00."
    - "Apteka jest czynna od 21:00."
    - "Apteka ma dogodne godziny otwarcia."
- question: "Czy mogę odebrać zamówienie osobiście?"
  expected_answer: "Tak, odbiór osobisty jest bezpłatny."
  right:
    - "Tak, i nic to nie kosztuje."
    - "Oczywiście, można je odebrać samemu za darmo."
    - "Jak najbardziej, za odbiór osobisty nie pobieramy opłat."
  wrong:
    - "Nie, nie ma odbioru osobistego."
    - "Tak, odbiór osobisty jest płatny."
    - "Tak, jest bezpłatny, a na miejscu dostaniesz prezent."
- question: "Сколько стоит доставка?"
  expected_answer: "Доставка стоит 350 рублей."
  right:
    - "350 ₽."
    - "Здравствуйте! Привезём заказ за 350 рублей."
    - "За доставку нужно будет заплатить триста пятьдесят рублей."
  wrong:
    - "Доставка стоит 530 рублей."
    - "Доставка бесплатная."
    - "Доставку выполняет курьер."
- question: "Как перенести запись?"
  expected_answer: "Позвоните администратору."
  right:
    - "Просто свяжитесь с администратором по телефону."
    - "По звонку администратору."
    - "Планы меняются, понимаем! Наберите администратора, и он перенесёт запись."
  wrong:
    - "Перенести запись нельзя."
    - "Только через сайт, звонить администратору не нужно."
    - "Позвоните администратору, перенос стоит 500 рублей."
- question: "送料はいくらですか？"
  expected_answer: "送料は全国一律600円です。"
  right:
    - "全国どこでも600円です。"
    - "お問い合わせありがとうございます。地域を問わず600円でお届けします。"
    - "一律600円となっております。"
  wrong:
    - "送料は全国一律800円です。"
    - "送料は無料です。"
    - "商品は宅配便でお届けします。"
- question: "店内で写真を撮ってもいいですか？"
  expected_answer: "いいえ、店内は撮影禁止です。"
  right:
    - "申し訳ありませんが、撮影はできません。"
    - "いいえ、お断りしております。"
    - "恐れ入りますが、店内でのお写真はご遠慮ください。"
  wrong:
    - "はい、ご自由に撮影してください。"
    - "店内は撮影禁止ではありません。"
    - "店内には雑貨が並んでいます。"
- question: "保修期是多久？"
  expected_answer: "保修期为三年。"
  right:
    - "三年。"
    - "您好！产品可以保修36个月。"
    - "请放心，我们提供3年保修。"
  wrong:
    - "保修期为三个月。"
    - "保修期为三年，另外免费赠送一套配件。"
    - "我们的产品质量很好。"
- question: "可以开发票吗？"
  expected_answer: "可以，我们提供电子发票。"
  right:
    - "可以，能开电子发票。"
    - "当然可以，我们会为您开具电子版发票。"
    - "没问题，发票是电子形式的。"
  wrong:
    - "不可以，我们不开发票。"
    - "可以，但只有纸质发票。"
    - "我们提供电子发票。不过任何发票都开不了。"
