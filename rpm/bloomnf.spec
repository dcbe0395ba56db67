# SPDX-License-Identifier: GPL-2.0
#
# "make rpm" builds this, and gives it the version.

%{!?_unitdir: %global _unitdir %{_prefix}/lib/systemd/system}
%{!?_sysusersdir: %global _sysusersdir %{_prefix}/lib/sysusers.d}

Name: bloomnf
Version: %{bloomnf_version}
Release: 1%{?dist}
Summary: Fast blocklists of IP addresses
License: GPL-2.0-only
Source0: bloomnf-%{version}.tar.gz
BuildRequires: gcc, lowdown, make
BuildRequires: pkgconfig(expat), pkgconfig(json-c), pkgconfig(libbpf), pkgconfig(libcurl)
BuildRequires: pkgconfig(libarchive), pkgconfig(libmnl), pkgconfig(libmaxminddb), pkgconfig(zlib)
BuildRequires: pkgconfig(libseccomp), pkgconfig(smartcols), pkgconfig(sqlite3)

%description
bloomnf drops packets from millions of IPv4 and IPv6 addresses and prefixes.

%package dkms
Summary: Fast blocklists of IP addresses - kernel module
BuildArch: noarch
Requires: dkms, gcc, make
Recommends: dwarves, xz, zstd
Requires(post): dkms
Requires(preun): dkms

%description dkms
The source of the bloomnf module, which DKMS builds for each kernel whose
headers are installed.

%package tools
Summary: Fast blocklists of IP addresses - tools and service
Requires: bloomnf-dkms >= %{version}, ca-certificates, kmod, util-linux
# For the policy module, on a host that has SELinux.
Requires(post): (policycoreutils if selinux-policy-base)
OrderWithRequires: selinux-policy-targeted

%description tools
bloomnfctl, the service that keeps lists across reboots, feeds that refresh
themselves, and backends for fail2ban, sshguard and CrowdSec.

%prep
%setup -q

%build
%{?set_build_flags}
%make_build tool PREFIX=%{_prefix} LIBEXECDIR=%{_libexecdir}/bloomnf

%install
make install DESTDIR=%{buildroot} PREFIX=%{_prefix} SBINDIR=%{_sbindir} \
	LIBEXECDIR=%{_libexecdir}/bloomnf UNITDIR=%{_unitdir} SYSUSERSDIR=%{_sysusersdir}
install -D -m 644 -t %{buildroot}%{_datadir}/selinux/packages rpm/bloomnf.cil

# This runs after the old package's %%preun, which may be of the same version.
%posttrans dkms
dkms add -m bloomnf -v %{version} || :
for build in /lib/modules/*/build/Makefile; do
	kernel=${build#/lib/modules/}
	[ ! -e "$build" ] || dkms install -m bloomnf -v %{version} -k "${kernel%%%%/*}" || :
done

%preun dkms
dkms remove -m bloomnf -v %{version} --all || :

# No restart on an upgrade: that would leave the host unfiltered for a moment.
%post tools
systemd-sysusers %{_sysusersdir}/bloomnf.conf || :
if command -v semodule >/dev/null; then
	semodule -X 200 -i %{_datadir}/selinux/packages/bloomnf.cil || :
	restorecon -Ri /run/bloomnf || :
fi
%{_libexecdir}/bloomnf/bloomnf-service upgraded || :

%preun tools
[ "$1" != 0 ] || systemctl disable --now bloomnf.service || :

%postun tools
[ "$1" != 0 ] || ! command -v semodule >/dev/null || semodule -X 200 -r bloomnf || :

%files dkms
%license LICENSE
%{_usrsrc}/bloomnf-%{version}

%files tools
%license LICENSE
%doc CHANGELOG.md README.md docs
%{_sbindir}/bloomnf*
%{_libexecdir}/bloomnf
%{_datadir}/bloomnf
%{_datadir}/selinux/packages/bloomnf.cil
%{_datadir}/bash-completion/completions/bloomnf*
%{_mandir}/man8/bloomnf*
%{_unitdir}/bloomnf*
%{_prefix}/lib/udev/rules.d/80-bloomnf.rules
%{_sysusersdir}/bloomnf.conf
%dir %{_sysconfdir}/bloomnf
%dir %{_sysconfdir}/bloomnf/feeds
%config(noreplace) %{_sysconfdir}/fail2ban/action.d/bloomnf*.conf
