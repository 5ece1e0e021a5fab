# Model-translated from en.yaml.
greeting: 안녕하세요! 무엇을 도와드릴까요?
welcome: 도움이 되어 기쁩니다. 다른 문의 사항이 있으면 언제든 말씀해 주세요.
listening: 다른 질문이 있으면 말씀해 주세요.
goodbye: 안녕히 가세요! 언제든 다시 찾아 주세요.
never_mind: 알겠습니다. 그대로 두겠습니다. 더 필요한 것이 있으면 말씀해 주세요.
identity: 저는 사람이 아니라 자동 상담 도우미입니다.
identity_agent: 저는 자동 상담 도우미 {agent}입니다.
identity_company: 저는 {company}의 자동 상담 도우미입니다.
identity_agent_company: 저는 {company}의 자동 상담 도우미 {agent}입니다.
invite: 도움말과 계정 정보로 답변하거나 상담원에게 연결해 드릴 수 있습니다. 무엇을 도와드릴까요?
ask_matter: 도와드리겠습니다. 무엇을 하려고 하셨고 어떤 일이 생겼나요?
ask_matter_again: 어떤 페이지나 기능에 관한 것인가요? 오류 메시지가 보이나요? 상담원 연결을 요청하셔도 됩니다.
ask_matter_upset: 불편을 드려 죄송합니다. 어떤 문제가 있는지 알려 주시거나 상담원 연결을 요청해 주세요.
which: '{first}, {second} 중 어느 쪽을 말씀하시나요?'
which_one: 어느 것을 말씀하시나요?
choices: 다음 중 하나가 도움이 될 수 있습니다. 하나를 고르시거나, 더 자세히 알려 주시거나, 상담원 연결을 요청해 주세요.
choices_nearest: '도움말 센터에 해당 내용이 없을 수도 있습니다. 가장 가까운 내용은 다음과 같습니다. 하나를 고르시거나 상담원 연결을 요청해 주세요.'
choices_instead: 도움이 되지 못해 죄송합니다. 다음 중 하나를 보시거나 상담원 연결을 요청해 주세요.
choices_for: '"{question}"에 대해서는 다음 중 하나가 도움이 될 수 있습니다.'
choice_also: '(관련 항목: {headings})'
try_instead: 도움이 되지 못해 죄송합니다. 이 방법을 시도해 보세요.
from_ticket: 비슷한 사례는 이렇게 해결되었습니다.
nothing: 답을 찾지 못했습니다. 다르게 질문해 보셔도 됩니다.
nothing_else: 도움이 되지 못해 죄송합니다. 다른 맞는 내용을 찾지 못했습니다.
unanswered: '"{question}"에 대한 답은 찾지 못했습니다.'
cannot_do: 그 변경은 제가 직접 해 드릴 수 없습니다.
other_language: 한국어로는 답을 찾지 못했습니다. {language}로 질문하시면 도움말을 검색할 수 있습니다.
language_en: 영어
language_other: 도움말의 언어
offer: 상담원에게 연결해 드릴까요?
offer_instead: 상담원이 대신 처리해 드릴까요?
ask_first: 상담원의 도움이 필요할 수 있습니다. 연결해 드릴까요?
option_person: 네, 상담원 연결
option_no_thanks: 아니요, 괜찮습니다
option_yes: 네
option_no: 아니요
pressed_no: 도움이 되지 않았습니다.
sign_in: 계정이 필요합니다. 로그인한 뒤 다시 요청해 주세요.
ask_detail: '{detail}을(를) 알려 주세요.'
detail_choices: '다음 중 하나를 골라 주세요: {choices}.'
detail_date: 2030-03-23처럼 실제 날짜 하나를 연, 월, 일로 입력해 주세요.
detail_integer: 정수 하나를 숫자로 입력해 주세요.
detail_number: 숫자 하나를 입력해 주세요.
detail_range: '{minimum}부터 {maximum}까지 가능합니다.'
detail_minimum: '{minimum} 이상이어야 합니다.'
detail_maximum: '{maximum} 이하여야 합니다.'
detail_form: '{example} 같은 형식으로 하나만 입력해 주세요.'
detail_length: 최대 {most}자까지 입력할 수 있습니다.
detail_unusable: 죄송하지만 그 형식은 사용할 수 없습니다.
one_at_a_time: 한 번에 한 가지만 처리할 수 있습니다. 나머지는 이후에 요청해 주세요.
not_done: 알겠습니다. 아무것도 변경하지 않았습니다.
action_done: 완료되었습니다.
action_failed: 처리되지 않아 아무것도 변경되지 않았습니다.
action_unknown: 처리 여부를 알 수 없어 상담원의 확인이 필요합니다. 그때까지 다시 요청하지 말아 주세요.
action_needs_approval: 상담원의 승인이 필요해 아직 변경되지 않았습니다.
action_refused: 승인되지 않아 아무것도 변경되지 않았습니다.
action_expired: 요청 시간이 지나 아무것도 변경하지 않았습니다. 필요하시면 다시 요청해 주세요.
action_rehearsed: 테스트이므로 작업을 실행하지 않았습니다.
broken_off: 답변이 중간에 끊겼습니다.
retriever_down: 지금은 도움말을 검색할 수 없습니다. 잠시 후 다시 시도해 주세요.
tools_down: 지금은 계정을 확인할 수 없어 주문과 요금제는 반영하지 못했습니다.
lookup_down: 지금은 계정을 확인할 수 없습니다. 잠시 후 다시 시도해 주세요.
condenser_down: 질문을 잘못 이해했을 수 있습니다. 상담원이 필요하시면 '상담원 연결'을 선택해 주세요.
policy: 이 요청은 상담원만 처리할 수 있습니다.
struggling: 도움을 드리지 못해 죄송합니다.
waiting: 이 대화를 상담팀에 전달했습니다. 여기에 추가로 남기시는 내용도 상담팀이 볼 수 있습니다.
team_back: 지금은 운영 시간이 아니며 {day} {time}({zone})에 다시 시작합니다.
ask_email: 나중에 연락드릴 수 있도록 이메일 주소만 따로 보내 주세요.
email_saved: 감사합니다. 이제 {email}(으)로 연락드릴 수 있습니다.
still_waiting: 상담원 연결을 기다리는 중이며 여기에 쓰신 내용은 상담원이 봅니다. 저와 계속하시려면 "{words}"라고 보내 주세요.
option_back: 자동 상담으로 돌아가기
too_many_handoffs: 이미 여러 요청이 대기 중이어서 새로 접수할 수 없습니다. 기존 대화에 내용을 추가해 주세요.
claimed: '{name} 님이 대화에 참여했습니다.'
someone: 상담원
resolved: 상담팀이 이 문의를 해결됨으로 표시했습니다. 다른 문의 사항이 있으면 말씀해 주세요.
handed_back: 상담팀이 대화를 자동 상담으로 전환했습니다.
withdrawn: 상담원 연결 요청이 취소되었습니다.
monday: 월요일
tuesday: 화요일
wednesday: 수요일
thursday: 목요일
friday: 금요일
saturday: 토요일
sunday: 일요일
