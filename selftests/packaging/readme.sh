# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# guest.sh's cases for a machine on which a user with sudo types the manual's commands.

PUBLISHER=www.spamhaus.org

# typed PAGE REGEX
# Runs the command that a page of the manual shows, as that user, in the clone.
typed()
{
	local command

	command=$(grep -m1 -E "^$2" "/test/admin/bloomnf/$1") || fail "$1 has no '$2'"
	runuser -l admin -c "cd bloomnf && $command"
}

# The guest plays the publisher, under a certificate that only it trusts.
serve_the_feed()
{
	mkdir drop
	printf '{"cidr":"%s/32","sblid":"SBL1","rir":"arin"}\n' "$LISTED" >drop/drop_v4.json
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
		-addext subjectAltName=DNS:$PUBLISHER -keyout key -out certificate
	cat certificate >>/etc/ssl/certs/ca-certificates.crt
	echo "127.0.0.1 $PUBLISHER" >>/etc/hosts
	background openssl s_server -quiet -WWW -accept 127.0.0.1:443 -key key -cert certificate
	eventually curl -sfo /dev/null https://$PUBLISHER/drop/drop_v4.json
}

an_earlier_make_install_is_noticed()
{
	install -D /dev/null /usr/src/bloomnf-0/dkms.conf
	exits 1 /test/debian/install-packages /dev/null
	says "'sudo make uninstall' first"
	rm -r /usr/src/bloomnf-0
}

two_commands_protect_the_host()
{
	inventory >/test/before
	is_unfiltered
	typed README.md 'make install-deb'
	serve_the_feed
	typed README.md 'sudo bloomnf-feeds enable'
	is_dropped "$LISTED"
	is_answered "$OTHER"
}

secure_boot_refuses_the_module_and_the_unit_says_why()
{
	succeeds mokutil --sb-state
	says 'SecureBoot enabled'
	succeeds systemctl is-failed bloomnf
	journal_says bloomnf 'Secure Boot' 'mokutil --import'
	is_unfiltered
	lines "$MOK_PASSWORD" "$MOK_PASSWORD" | typed docs/install.md 'sudo mokutil'
}

with_the_key_enrolled_and_the_server_gone_the_feed_is_in_force()
{
	succeeds mokutil --sb-state
	says 'SecureBoot enabled'
	exits 7 curl -s https://$PUBLISHER/
	is_dropped "$LISTED"
	is_answered "$OTHER"
}
