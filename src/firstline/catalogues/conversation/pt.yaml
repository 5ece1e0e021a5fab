# Model-translated from en.yaml.
greeting: Olá! Como posso ajudar?
welcome: Fico feliz em ajudar. Se surgir mais alguma coisa, é só perguntar.
listening: Estou aqui se tiver outra pergunta.
goodbye: Até logo! Volte quando quiser.
never_mind: Tudo bem, vou deixar tudo como está. Estou aqui se precisar de mais alguma coisa.
identity: Sou um assistente automático, não uma pessoa.
identity_agent: Sou {agent}, um assistente automático.
identity_company: Sou o assistente automático de {company}.
identity_agent_company: Sou {agent}, o assistente automático de {company}.
invite: Posso responder com base na central de ajuda e na sua conta, ou chamar uma pessoa. Como posso ajudar?
ask_matter: Posso ajudar. O que você está tentando fazer e o que acontece?
ask_matter_again: De qual página ou recurso se trata, e aparece alguma mensagem de erro? Você também pode pedir uma pessoa.
ask_matter_upset: Lamento o transtorno. Diga-me o que não está funcionando, ou peça para falar com uma pessoa.
which: Você quer dizer {first} ou {second}?
which_one: Qual deles você quer dizer?
choices: 'Uma destas opções pode ajudar. Escolha uma, conte mais ou peça uma pessoa:'
choices_nearest: 'A central de ajuda talvez não trate disso. Estas são as opções mais próximas. Escolha uma ou peça uma pessoa:'
choices_instead: 'Sinto que isso não tenha ajudado. Talvez uma destas opções ajude, ou você pode pedir uma pessoa:'
choices_for: 'Sobre "{question}", uma destas opções pode ajudar:'
choice_also: '(Também: {headings})'
try_instead: 'Sinto que isso não tenha ajudado. Tente isto:'
from_ticket: 'Isto resolveu um caso parecido:'
nothing: Não encontrei uma resposta. Você pode tentar dizer de outra forma.
nothing_else: Sinto que isso não tenha ajudado. Não encontrei mais nada que sirva.
unanswered: Não encontrei resposta para "{question}".
cannot_do: Não consigo fazer essa alteração por você.
other_language: Não encontrei resposta em português. Posso pesquisar na central de ajuda se você escrever em {language}.
language_en: inglês
language_other: idioma da central de ajuda
offer: Quer que eu passe isto para uma pessoa?
offer_instead: Prefere que uma pessoa cuide disso?
ask_first: Isso talvez precise de uma pessoa da equipe. Quer que eu encaminhe?
option_person: Sim, quero uma pessoa
option_no_thanks: Não, obrigado
option_yes: Sim
option_no: Não
pressed_no: Isso não ajudou.
sign_in: Não consigo fazer isso sem uma conta. Entre e peça novamente.
ask_detail: 'Informe, por favor: {detail}.'
detail_choices: 'Preciso de uma destas opções: {choices}.'
detail_date: Preciso de uma data válida com ano, mês e dia, como 2030-03-23.
detail_integer: Preciso de um número inteiro, em algarismos.
detail_number: Preciso de um número, em algarismos.
detail_range: Pode ir de {minimum} a {maximum}.
detail_minimum: Deve ser no mínimo {minimum}.
detail_maximum: Pode ser no máximo {maximum}.
detail_form: Preciso de apenas um valor, num formato como {example}.
detail_length: Pode ter no máximo {most} caracteres.
detail_unusable: Desculpe, não consigo usar isso nesse formato.
one_at_a_time: Só consigo fazer uma coisa de cada vez. Peça o restante depois.
not_done: Tudo bem, não alterei nada.
action_done: Pronto.
action_failed: Não foi possível, então nada mudou.
action_unknown: Não sei se foi concluído, então uma pessoa precisa verificar. Não peça de novo até lá.
action_needs_approval: Uma pessoa da equipe precisa aprovar primeiro, então nada mudou ainda.
action_refused: A equipe não aprovou, então nada mudou.
action_expired: Esse pedido expirou, então não alterei nada. Peça de novo se ainda quiser.
action_rehearsed: Isto é um teste, então a ação não foi executada.
broken_off: Minha resposta foi interrompida aqui.
retriever_down: Não consigo pesquisar na central de ajuda agora. Tente de novo em breve.
tools_down: Não consigo acessar sua conta agora, então isto não considera seus pedidos nem seu plano.
lookup_down: Não consigo acessar sua conta agora. Tente de novo em breve.
condenser_down: Talvez eu tenha entendido mal. Se precisar de uma pessoa, use o botão para isso.
policy: Só uma pessoa da equipe pode cuidar disso.
struggling: Sinto não ter conseguido ajudar com isso.
waiting: Passei esta conversa para a equipe de suporte. Eles verão tudo o que você acrescentar aqui.
team_back: A equipe está ausente e volta {day} às {time} ({zone}).
ask_email: Para que possam falar com você se sair, envie seu e-mail em uma mensagem separada.
email_saved: Obrigado. A equipe já pode falar com você em {email}.
still_waiting: Seu pedido aguarda uma pessoa, que verá o que você escrever aqui. Para continuar comigo, escreva "{words}".
option_back: voltar ao assistente
too_many_handoffs: Você já tem vários pedidos aguardando a equipe, então não posso abrir outro. Acrescente isto a uma dessas conversas.
claimed: '{name} entrou na conversa.'
someone: Uma pessoa da equipe de suporte
resolved: A equipe de suporte marcou isto como resolvido. Se houver mais alguma coisa, é só perguntar.
handed_back: A equipe de suporte devolveu esta conversa ao assistente.
withdrawn: O pedido para falar com uma pessoa foi retirado.
monday: segunda-feira
tuesday: terça-feira
wednesday: quarta-feira
thursday: quinta-feira
friday: sexta-feira
saturday: sábado
sunday: domingo
