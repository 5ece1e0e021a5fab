# Model-translated from en.yaml.
greeting: 您好！请问有什么可以帮您？
welcome: 很高兴能帮到您。如有其他问题，请随时提问。
listening: 如果还有其他问题，请告诉我。
goodbye: 再见！欢迎随时再来。
never_mind: 好的，我会保持原样。如有其他需要，请随时告诉我。
identity: 我是自动助手，不是真人。
identity_agent: 我是自动助手{agent}。
identity_company: 我是{company}的自动助手。
identity_agent_company: 我是{company}的自动助手{agent}。
invite: 我可以根据帮助中心和您的账户回答问题，也可以为您转人工。请问有什么可以帮您？
ask_matter: 很乐意帮忙。您想做什么，遇到了什么情况？
ask_matter_again: 是哪个页面或功能？有错误提示吗？您也可以要求转人工客服。
ask_matter_upset: 很抱歉给您添麻烦了。请告诉我哪里出了问题，或者要求转人工。
which: 您指的是{first}还是{second}？
which_one: 您指的是哪一个？
choices: 以下内容可能有帮助。请选择一项、告诉我更多信息，或要求转人工客服：
choices_nearest: '帮助中心可能没有涉及这个问题。以下是最接近的内容，请选择一项，或要求转人工客服：'
choices_instead: 抱歉没能帮上忙。以下内容或许有用，您也可以要求转人工客服：
choices_for: 关于“{question}”，以下内容可能有帮助：
choice_also: '（另见：{headings}）'
try_instead: 抱歉没能帮上忙。您可以试试这个：
from_ticket: 类似的问题是这样解决的：
nothing: 我没有找到这个问题的答案。您可以换个说法。
nothing_else: 抱歉没能帮上忙。我没有找到其他合适的内容。
unanswered: 我没有找到“{question}”的答案。
cannot_do: 我无法直接为您做这项更改。
other_language: 我没有找到中文的答案。如果您用{language}提问，我可以搜索帮助中心。
language_en: 英语
language_other: 帮助中心的语言
offer: 需要我为您转人工客服吗？
offer_instead: 您希望由人工客服来处理吗？
ask_first: 这可能需要人工客服处理。需要我为您转接吗？
option_person: 是的，转人工
option_no_thanks: 不用了，谢谢
option_yes: 是
option_no: 否
pressed_no: 这没有帮助。
sign_in: 这需要账户。请先登录，然后再告诉我。
ask_detail: 请告诉我{detail}。
detail_choices: 请从以下选项中选择一个：{choices}。
detail_date: 请提供一个包含年月日的有效日期，例如 2030-03-23。
detail_integer: 请用数字输入一个整数。
detail_number: 请输入一个数字。
detail_range: 范围是 {minimum} 到 {maximum}。
detail_minimum: 不能小于 {minimum}。
detail_maximum: 不能大于 {maximum}。
detail_form: 请只提供一个，格式如 {example}。
detail_length: 最多 {most} 个字符。
detail_unusable: 抱歉，我无法使用这种格式。
one_at_a_time: 我一次只能处理一件事，其余的请稍后再告诉我。
not_done: 好的，我没有做任何更改。
action_done: 已完成。
action_failed: 操作未成功，没有任何更改。
action_unknown: 我无法确认操作是否成功，需要人工核实。在此之前请不要重复提交。
action_needs_approval: 这需要先由客服审批，目前还没有任何更改。
action_refused: 客服未批准该请求，没有任何更改。
action_expired: 该请求已过期，我没有做任何更改。如仍需要，请再告诉我。
action_rehearsed: 这是测试，操作未执行。
broken_off: 我的回答在这里中断了。
retriever_down: 我暂时无法搜索帮助中心。请稍后再试。
tools_down: 我暂时无法访问您的账户，所以这个回答没有考虑您的订单和套餐。
lookup_down: 我暂时无法访问您的账户。请稍后再试。
condenser_down: 我可能没有理解您的意思。如需人工客服，请选择“转人工”。
policy: 这件事只能由人工客服处理。
struggling: 很抱歉没能帮您解决这个问题。
waiting: 我已将这段对话转给客服团队。您在这里补充的内容他们都能看到。
team_back: 现在是非工作时间，客服将于{day} {time}（{zone}）恢复服务。
ask_email: 为方便稍后联系您，请单独发送一条消息写上您的电子邮箱。
email_saved: 谢谢。客服现在可以通过 {email} 联系您。
still_waiting: 您的请求正在等待人工客服，他们会看到您在这里写的内容。如想继续由我服务，请发送“{words}”。
option_back: 返回助手
too_many_handoffs: 您已有多个请求在等待客服处理，无法再新建。请在其中一个对话里补充。
claimed: '{name}已加入对话。'
someone: 客服人员
resolved: 客服团队已将此问题标记为已解决。如有其他问题，请随时提问。
handed_back: 客服团队已将对话交还给智能助手。
withdrawn: 人工客服请求已撤回。
monday: 星期一
tuesday: 星期二
wednesday: 星期三
thursday: 星期四
friday: 星期五
saturday: 星期六
sunday: 星期日
