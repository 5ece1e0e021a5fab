# Help centres that their owners publish on GitHub. None of their pages is in this repository.
# `pages` is a pattern for the start of a page's path under `folder`.
# `use` says which adapters are trained on the centre: both by default, only the reranker's, or neither.
#
# Each has a file of model-written, model-labelled conversations. The customers' messages were written from the pages'
# titles alone, so they do not borrow the pages' words. The exception is the longer conversations that end six of the
# files for training. After `=` come the sections that answer, each as the first six digits of the SHA-256 of its name.
# The centres under `made-up` are model-written too, pages and all, and train only the reranker's adapter.
# A line that starts with `>` goes on with the subject, one with `+` changes it, and one with `<` is an agent's reply.
actual:
  repository: actualbudget/docs
  commit: 8ad6e1440cb9ff78926f708cdd14d17a62a13792
  folder: docs
  pages: (?!contributing|releases|api)
  use: held out
anki:
  repository: ankitects/anki-manual
  commit: 91630ddcdce42a139e6ed1c04ceb0cdf818f746b
  folder: src
  pages: (?!SUMMARY)
anytype:
  repository: anyproto/docs
  commit: fd9296fb13158f53cd53ff5189c33a7766f258ff
  pages: (?![a-z]{2}[-_][A-Z]{2}/|SUMMARY|\.)
arduino:
  repository: arduino/help-center-content
  commit: ba74efc775755dc886d8d759d4d8f78a8012b954
  folder: content
  pages: About Arduino/(?!Arduino Security)|Arduino Cloud|Software Support|Education
  use: reranker
bitwarden:
  repository: bitwarden/help
  commit: 18aa730c0156f7e25da39ad81bf13809b13471c6
  folder: _articles
cal:
  repository: calcom/help
  commit: 0dd665a4120c82377db952686ac8cf77444b3f11
  use: held out
crowdin:
  repository: crowdin/docs
  commit: 16bcc5c57d551a357a9826b98dc6f436cf8e6865
  folder: src/content/docs/crowdin
cryptomator:
  repository: cryptomator/docs
  commit: 1123f664d7c99de64f15beba66de4a9597930bcf
  folder: docs
  use: held out
ente:
  repository: ente-io/ente
  commit: a621d733154a834f23754e7e874de769be532d9d
  folder: docs/docs/photos
  use: reranker
flat:
  repository: FlatIO/help-docs
  commit: 2800a26c9dbc781704edbee37fac32ad5cf1ae85
  folder: docs/en
  pages: editor|edu|general
  use: reranker
fluent:
  repository: WPManageNinja/fluent-community-user-docs
  commit: 93e01ca732428acbbb9bf970008f1377426622b5
  folder: docs
  pages: (?!.*changelog)
  use: reranker
gitbook:
  repository: GitbookIO/public-docs
  commit: 3d5c46e53c6fdb6d9175103dd32223c8b3f0a3bb
  folder: documentation
  pages: (?!skill|SUMMARY|create-content/openapi|\.)
  use: reranker
handbook:
  repository: 18F/handbook
  commit: 1e4955634d0369f17e5bbc0ebbf8f62e2a3dfe4b
  folder: pages
  pages: travel-and-leave/|getting-started/|general-information|tools/|training
ivpn:
  repository: ivpn/ivpn.net
  commit: 0187e33913c36b763225cf3f1de70f77fb6c2548
  folder: src/content/en/pages/knowledgebase
jamble:
  repository: Jamble-Live-Shopping/help-center
  commit: 1fefb0d5a850657378d40b25979669f621c857ff
  folder: articles
  pages: '[^/]+/en.md'
  use: reranker
kagi:
  repository: kagisearch/kagi-docs
  commit: 9e08f5088da2d3aa14fa678ad9e5061c594a6585
  folder: docs/kagi
  use: held out
kobo:
  repository: kobotoolbox/docs
  commit: 84cdc1d4fdc24a8b80c4cddc14f52ef5b9ce9637
  folder: source
logingov:
  repository: GSA-TTS/identity-site
  commit: 7bc713b98bef38f5cec7668726013a53d8a53a94
  folder: content/_help
  pages: .*_en\.md
lunchmoney:
  repository: lunch-money/support
  commit: 362579270689890f6cd811fd37cf73a69e82d413
  pages: (?!SUMMARY)
  use: reranker
mailcow:
  repository: mailcow/mailcow-dockerized-docs
  commit: 380f81eefa0928c157b6a9676ccf6e59530fe160
  folder: docs
  pages: .*\.en\.md
mastodon:
  repository: mastodon/documentation
  commit: 2903485da54a20f1da5e7dfb8b34712e6196e8f7
  folder: content/en
  pages: user/|admin/
ninja:
  repository: invoiceninja/invoiceninja.github.io
  commit: 7449e9d3acc3c6a9ded2fd6ce9a24cf52df4f35c
  folder: docs
  pages: (?!api-reference|legal|developer-guide)
obsidian:
  repository: obsidianmd/obsidian-help
  commit: fa179e91e86eaff5859226cc045c81000d64e3cd
  folder: en
oncehub:
  repository: scheduleonce/help-center
  commit: 9776f67bf9601265eeda18a948f5cd4667105dc8
  folder: src/content/docs
  pages: (?!scheduleonce|whats-new|developers)
  use: reranker
opencollective:
  repository: opencollective/documentation
  commit: bc577f4e1f0240ac6d530d97c3d297f2ec20fbb2
  pages: (?!AGENTS|SUMMARY)
prestashop:
  repository: PrestaShop/user-documentation-v8-en
  commit: ee3d8a91ea7e9e0a23e3738aa4a6d749f7731dcb
  pages: getting-started|user-guide
pretix:
  repository: pretix/pretix-docs
  commit: bf8e04f90127eb6d28cdcc135af54b6556827c5c
  folder: docs
  pages: (?!trust/fiscal|.*\.de\.)
railway:
  repository: railwayapp/docs
  commit: c2a634f1b3891ac2947c2e875006d986748860a5
  folder: content/docs
  pages: (?!cli/)
sparkpost:
  repository: SparkPost/support-docs
  commit: 2cb4102c88745e0d0f72dcb096dd5fca24a35078
  folder: content/docs
  pages: (?!tech-resources|integrations)
  use: reranker
typebot:
  repository: baptisteArno/typebot.io
  commit: 830ba7139bc1e4146ee078c8241bd0b7b25cc218
  folder: apps/docs
  pages: (?!api-reference|contribute|self-hosting|snippets)
  use: reranker
xaman:
  repository: XRPL-Labs/Help-Center
  commit: a35740b5ccf72f08cb2a6e30f1d045323481237d
  pages: (?!SUMMARY|release-notes)
  use: held out
