#!/usr/bin/env bash
# Type-checks and lints the script of each page, whose files share one scope.
set -euo pipefail
cd "$(dirname "$0")/.."
# Where Debian keeps ESLint's modules, for a node that came from elsewhere.
export NODE_PATH=/usr/share/nodejs

joined=build/javascript
report=src/report/page/assets
served=src/serve/assets
common=("$report/script/format.js" "$report/script/dom.js")

# Debian's ESLint is older than the syntax that we use, so it reads what TypeScript makes of it.
check() {
  tsc --allowJs --checkJs --target es2018 --lib es2022,dom,dom.iterable --typeRoots "$joined" --skipLibCheck \
    --noUnusedLocals --noUnusedParameters --noFallthroughCasesInSwitch \
    --allowUnreachableCode false --outFile "$joined/$1.js" "${@:2}"
}
check report "$report"/{libraries.d.ts,script/*.js,sections/*.js,pages/*.js,main.js}
check label "${common[@]}" "$served"/{choices,label}.js
check owner "${common[@]}" "$served/owner.js"
eslint --format unix --no-eslintrc --config .eslintrc.json --rule 'no-unused-vars: [2, {argsIgnorePattern: ^_}]' \
  "$joined/report.js"
eslint --format unix --no-eslintrc --config .eslintrc.json "$joined"/{label,owner}.js
