# Model-translated from en.yaml.
greeting: ¡Hola! ¿En qué puedo ayudarle?
welcome: Me alegra haber ayudado. Si surge algo más, pregúnteme.
listening: Aquí estoy si tiene otra pregunta.
goodbye: ¡Hasta pronto! Vuelva cuando quiera.
never_mind: De acuerdo, lo dejo todo como está. Aquí estoy si necesita algo más.
identity: Soy un asistente automático, no una persona.
identity_agent: Soy {agent}, un asistente automático.
identity_company: Soy el asistente automático de {company}.
identity_agent_company: Soy {agent}, el asistente automático de {company}.
invite: Puedo responder con el centro de ayuda y su cuenta, o pasarle con una persona. ¿En qué puedo ayudarle?
ask_matter: Con gusto le ayudo. ¿Qué intenta hacer y qué ocurre al intentarlo?
ask_matter_again: ¿De qué página o función se trata, y ve algún mensaje de error? También puede pedirme hablar con una persona.
ask_matter_upset: Siento las molestias. Cuénteme qué falla, o pídame hablar con una persona.
which: ¿Se refiere a {first} o a {second}?
which_one: ¿A cuál se refiere?
choices: 'Puede que le ayude una de estas opciones. Elija una, cuénteme más o pida hablar con una persona:'
choices_nearest: 'Puede que el centro de ayuda no trate eso. Esto es lo más parecido. Elija una opción o pida hablar con una persona:'
choices_instead: 'Siento que no haya servido. Quizá le ayude una de estas opciones, o puede pedir hablar con una persona:'
choices_for: 'Sobre «{question}», puede que le ayude una de estas opciones:'
choice_also: '(También: {headings})'
try_instead: 'Siento que no haya servido. Puede probar esto:'
from_ticket: 'Esto resolvió un caso parecido:'
nothing: No he encontrado una respuesta. Puede intentar decirlo de otra forma.
nothing_else: Siento que no haya servido. No he encontrado nada más que encaje.
unanswered: No he encontrado respuesta a «{question}».
cannot_do: No puedo hacer ese cambio por usted.
other_language: No he encontrado respuesta en español. Puedo buscar en el centro de ayuda si escribe en {language}.
language_en: inglés
language_other: el idioma del centro de ayuda
offer: ¿Quiere que le pase con una persona?
offer_instead: ¿Prefiere que se encargue una persona?
ask_first: Puede que esto requiera a una persona del equipo. ¿Quiere que le pase con una?
option_person: Sí, con una persona
option_no_thanks: No, gracias
option_yes: Sí
option_no: 'No'
pressed_no: Eso no me ha ayudado.
sign_in: No puedo hacerlo sin una cuenta. Inicie sesión y vuelva a pedírmelo.
ask_detail: 'Indíqueme, por favor: {detail}.'
detail_choices: 'Necesito una de estas opciones: {choices}.'
detail_date: Necesito una fecha válida con año, mes y día, como 2030-03-23.
detail_integer: Necesito un número entero, en cifras.
detail_number: Necesito un número, en cifras.
detail_range: Puede ir de {minimum} a {maximum}.
detail_minimum: Debe ser como mínimo {minimum}.
detail_maximum: Puede ser como máximo {maximum}.
detail_form: Necesito solo un dato, con un formato como {example}.
detail_length: Puede tener como máximo {most} caracteres.
detail_unusable: Lo siento, no puedo usarlo con ese formato.
one_at_a_time: Solo puedo hacer una cosa a la vez; pídame el resto después.
not_done: De acuerdo, no he cambiado nada.
action_done: Hecho.
action_failed: No se ha podido hacer, así que no ha cambiado nada.
action_unknown: No sé si se ha realizado, así que debe comprobarlo una persona. No lo pida de nuevo hasta entonces.
action_needs_approval: Una persona del equipo debe aprobarlo primero, así que aún no ha cambiado nada.
action_refused: El equipo no lo ha aprobado, así que no ha cambiado nada.
action_expired: Esa solicitud ha caducado, así que no he cambiado nada. Pídamelo de nuevo si aún lo desea.
action_rehearsed: Esto es una prueba, así que la acción no se ha realizado.
broken_off: Mi respuesta se ha cortado aquí.
retriever_down: Ahora no puedo buscar en el centro de ayuda. Inténtelo de nuevo en breve.
tools_down: Ahora no puedo acceder a su cuenta, así que esto no tiene en cuenta sus pedidos ni su plan.
lookup_down: Ahora no puedo acceder a su cuenta. Inténtelo de nuevo en breve.
condenser_down: Puede que le haya entendido mal. Si necesita a una persona, use el botón para pedirla.
policy: Eso solo puede gestionarlo una persona del equipo.
struggling: Siento no haber podido ayudarle con esto.
waiting: He pasado esta conversación al equipo de soporte. Verán todo lo que añada aquí.
team_back: Ahora no están disponibles y vuelven el {day} a las {time} ({zone}).
ask_email: Para que puedan contactarle si se va, envíe su correo electrónico en un mensaje aparte.
email_saved: Gracias. El equipo ya puede escribirle a {email}.
still_waiting: Su solicitud espera a una persona, que verá lo que escriba aquí. Para seguir conmigo, escriba «{words}».
option_back: volver al asistente
too_many_handoffs: Ya tiene varias solicitudes esperando al equipo, así que no puedo abrir otra. Añada esto a una de esas conversaciones.
claimed: '{name} se ha unido a la conversación.'
someone: Una persona del equipo de soporte
resolved: El equipo de soporte ha marcado esto como resuelto. Si hay algo más, pregúnteme.
handed_back: El equipo de soporte ha devuelto esta conversación al asistente.
withdrawn: Se ha retirado la solicitud de hablar con una persona.
monday: lunes
tuesday: martes
wednesday: miércoles
thursday: jueves
friday: viernes
saturday: sábado
sunday: domingo
