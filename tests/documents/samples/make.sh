#!/bin/sh
# Writes the sample files from sources/ with LibreOffice and Chromium.
# They are committed, so the tests need neither.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
office() { soffice "-env:UserInstallation=file://$scratch/profile" --headless "$@"; }
writer() { office --infilter="HTML (StarWriter)" "$@"; }

writer --convert-to pdf sources/lease.html sources/report.html
writer --convert-to docx sources/lease.html sources/report.html
office --convert-to xlsx sources/sales.fods

password='{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"sample"}}'
writer --convert-to "pdf:writer_pdf_Export:$password" --outdir "$scratch" sources/lease.html
mv "$scratch/lease.pdf" encrypted.pdf

chromium --headless --no-sandbox --user-data-dir="$scratch/chromium" --host-resolver-rules="MAP * ~NOTFOUND" \
    --no-pdf-header-footer --print-to-pdf=invoice.pdf sources/invoice.html
