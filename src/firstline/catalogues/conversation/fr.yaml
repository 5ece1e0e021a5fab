# Model-translated from en.yaml.
greeting: Bonjour ! Comment puis-je vous aider ?
welcome: Avec plaisir. Si vous avez une autre question, n'hésitez pas.
listening: Je suis là si vous avez une autre question.
goodbye: Au revoir ! Revenez quand vous voulez.
never_mind: D'accord, je laisse les choses telles quelles. Je suis là si vous avez besoin d'autre chose.
identity: Je suis un assistant automatique, pas une personne.
identity_agent: Je suis {agent}, un assistant automatique.
identity_company: Je suis l'assistant automatique de {company}.
identity_agent_company: Je suis {agent}, l'assistant automatique de {company}.
invite: Je peux répondre à partir du centre d'aide et de votre compte, ou vous passer un conseiller. Comment puis-je vous aider ?
ask_matter: Je vais vous aider. Que cherchez-vous à faire, et que se passe-t-il ?
ask_matter_again: De quelle page ou fonction s'agit-il, et voyez-vous un message d'erreur ? Vous pouvez aussi demander un conseiller.
ask_matter_upset: Je suis désolé de ce désagrément. Dites-moi ce qui ne va pas, ou demandez-moi de parler à une personne.
which: Parlez-vous de {first} ou de {second} ?
which_one: Lequel voulez-vous dire ?
choices: 'L''un de ces articles peut vous aider. Choisissez-en un, dites-m''en plus ou demandez un conseiller :'
choices_nearest: 'Le centre d''aide ne traite peut-être pas ce point. Voici les articles les plus proches. Choisissez-en un ou demandez un conseiller :'
choices_instead: 'Désolé que cela n''ait pas aidé. Essayez l''un de ces articles, ou demandez un conseiller :'
choices_for: 'Pour « {question} », l''un de ces articles peut vous aider :'
choice_also: '(Voir aussi : {headings})'
try_instead: 'Désolé que cela n''ait pas aidé. Voici autre chose à essayer :'
from_ticket: 'Voici ce qui a résolu un cas semblable :'
nothing: Je n'ai pas trouvé de réponse. Vous pouvez essayer de reformuler.
nothing_else: Désolé que cela n'ait pas aidé. Je n'ai rien trouvé d'autre qui convienne.
unanswered: Je n'ai pas trouvé de réponse à « {question} ».
cannot_do: Je ne peux pas faire cette modification moi-même.
other_language: Je n'ai pas trouvé de réponse en français. Je peux chercher dans le centre d'aide si vous écrivez en {language}.
language_en: anglais
language_other: la langue du centre d'aide
offer: Voulez-vous que je transmette votre demande à un conseiller ?
offer_instead: Préférez-vous qu'un conseiller s'en occupe ?
ask_first: Cela demande peut-être un conseiller. Voulez-vous que je lui transmette votre demande ?
option_person: Oui, un conseiller
option_no_thanks: Non, merci
option_yes: Oui
option_no: Non
pressed_no: Cela ne m'a pas aidé.
sign_in: Je ne peux pas le faire sans compte. Connectez-vous, puis redemandez-le-moi.
ask_detail: 'Merci de préciser : {detail}.'
detail_choices: 'Il me faut l''un de ces choix : {choices}.'
detail_date: Il me faut une date valide avec l'année, le mois et le jour, comme 2030-03-23.
detail_integer: Il me faut un nombre entier, en chiffres.
detail_number: Il me faut un nombre, en chiffres.
detail_range: Il peut aller de {minimum} à {maximum}.
detail_minimum: Il doit valoir au moins {minimum}.
detail_maximum: Il peut valoir au plus {maximum}.
detail_form: Il me faut une seule valeur, de la forme {example}.
detail_length: Le texte ne peut pas dépasser {most} caractères.
detail_unusable: Désolé, je ne peux pas l'utiliser sous cette forme.
one_at_a_time: Je ne peux faire qu'une chose à la fois. Demandez-moi le reste ensuite.
not_done: D'accord, je n'ai rien modifié.
action_done: C'est fait.
action_failed: Cela n'a pas abouti, rien n'a donc changé.
action_unknown: Je ne sais pas si cela a abouti ; un conseiller doit le vérifier. Ne le redemandez pas d'ici là.
action_needs_approval: Un conseiller doit d'abord l'approuver ; rien n'a encore changé.
action_refused: Notre équipe ne l'a pas approuvé ; rien n'a changé.
action_expired: Cette demande a expiré ; je n'ai rien modifié. Redemandez-le si vous le souhaitez toujours.
action_rehearsed: Ceci est un test ; l'action n'a pas été exécutée.
broken_off: Ma réponse s'est interrompue ici.
retriever_down: Je ne peux pas consulter le centre d'aide pour le moment. Réessayez dans un instant.
tools_down: Je n'ai pas accès à votre compte pour le moment ; ceci ne tient donc compte ni de vos commandes ni de votre offre.
lookup_down: Je n'ai pas accès à votre compte pour le moment. Réessayez dans un instant.
condenser_down: Je vous ai peut-être mal compris. Pour joindre un conseiller, utilisez le bouton prévu.
policy: Seul un conseiller peut s'en occuper.
struggling: Je suis désolé de n'avoir pas pu vous aider.
waiting: J'ai transmis cette conversation à notre équipe d'assistance. Elle verra tout ce que vous ajoutez ici.
team_back: L'équipe est absente et revient {day} à {time} ({zone}).
ask_email: Pour que l'équipe puisse vous joindre, envoyez votre adresse e-mail dans un message à part.
email_saved: Merci. Notre équipe peut maintenant vous joindre à l'adresse {email}.
still_waiting: Votre demande attend un conseiller, qui verra ce que vous écrivez ici. Pour continuer avec moi, écrivez « {words} ».
option_back: retour à l'assistant
too_many_handoffs: Plusieurs de vos demandes attendent déjà notre équipe ; je ne peux pas en ouvrir une autre. Ajoutez ceci à l'une de ces conversations.
claimed: '{name} a rejoint la conversation.'
someone: Un membre de notre équipe d'assistance
resolved: Notre équipe a marqué cette demande comme résolue. Si vous avez une autre question, n'hésitez pas.
handed_back: Notre équipe a rendu cette conversation à l'assistant.
withdrawn: La demande de conseiller a été retirée.
monday: lundi
tuesday: mardi
wednesday: mercredi
thursday: jeudi
friday: vendredi
saturday: samedi
sunday: dimanche
