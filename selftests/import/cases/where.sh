# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# --where, and the databases that need it. 203.0.113.0/24 is never to be listed.

servers='ip,status,port\n192.0.2.1,online,80\n203.0.113.1,offline,80\n192.0.2.3,Online,443\n192.0.2.5,active,25\n'
reads 'rows by a value' "$servers" '192.0.2.1 192.0.2.3' --where status=online
reads 'rows by either value' "$servers" '192.0.2.3 192.0.2.5' --where PORT=443,25
reads 'rows by two columns' "$servers" 192.0.2.1 --where status=online --where port=80
rejects 'a column that does not occur' "$servers" 'no column "state".*ip, port, status' --where state=a
rejects 'a value that does not occur' "$servers" 'never "up".*active, offline, online' --where status=active,up
rejects 'conditions that exclude each other' "$servers" 'all the conditions' --where status=active \
	--where port=80
rejects 'a condition without a value' "$servers" 'COLUMN=VALUE' --where status
rejects '--where for rules' 'deny 192.0.2.1;\n' '--where is for' --where a=b
reads 'allowed rows, when asked for' 'ip,action\n192.0.2.1,allow\n203.0.113.1,deny\n' 192.0.2.1 \
	--where action=allow
tags='ip,tags,score\n192.0.2.1,"ftp, ssh",90\n192.0.2.3,ssh|http,7.5%\n203.0.113.1,not ssh,\n'
reads 'one value among several' "$tags" '192.0.2.1 192.0.2.3' --where tags=ssh
reads 'a lower bound' "$tags" 192.0.2.1 --where 'score>=90'
reads 'two bounds' "$tags" 192.0.2.3 --where 'score >= 7' --where 'score<=8'
reads 'a bound on a plain list' '192.0.2.1\t10\n203.0.113.1\t2\n' 192.0.2.1 --where '2>=3'
reads 'a bound in JSON' '[{"ip":"192.0.2.1","n":10},{"ip":"203.0.113.1","n":9}]' 192.0.2.1 --where 'n>=10'
rejects 'a number with a comma' 'ip;n\n192.0.2.1;2\n192.0.2.3;1,5\n' '"1,5".*no plain number' --where 'n>=1'
for condition in 'score>9' 'score>=high' 'score!=9'; do
	rejects "the condition $condition" "$tags" 'COLUMN>=NUMBER' --where "$condition"
done
geofeed='192.0.2.0/24,NL,,Delft\n203.0.113.0/24,DE,,Bonn\n'
reads 'a country without a header' "$geofeed" 192.0.2.0/24 --where country=nl
reads 'a column by its number' "$geofeed" 192.0.2.0/24 --where 4=Delft

objects='{"by":"203.0.113.9","a":[{"ips":["192.0.2.1"],"tags":["x","y"],"geo":{"cc":"NL"},"n":7},
	{"ips":["203.0.113.1"],"tags":["z"],"geo":{"cc":"DE"},"n":8}]}'
for condition in tags=y geo.cc=nl n=7; do
	reads "objects by $condition" "$objects" 192.0.2.1 --where "$condition"
done

registry='a|NL|ipv4|192.0.2.0|256|1|assigned|h1\na|DE|ipv4|203.0.113.0|256|1|assigned|h2
a|NL|ipv6|2001:db8::|32|1|allocated|h1\na|NL|asn|64500|2|1|assigned|h1\na|DE|asn|64510|1|1|assigned|h2\n'
for condition in country=NL asn=AS64501; do
	reads "a registry by $condition" "$registry" '192.0.2.0/24 2001:db8::/32' --where "$condition"
done

iptoasn='192.0.2.0\t192.0.2.255\t64500\tNL\tA, B\n203.0.113.0\t203.0.113.255\t0\tNone\tNot routed\n'
reads 'IPtoASN by AS' "$iptoasn" 192.0.2.0/24 --where asn=64500
reads 'IPtoASN by country' "$iptoasn" 192.0.2.0/24 --where country=NL
reads 'DB-IP' '2001:db8::,2001:db8::ff,NL\n203.0.113.0,203.0.113.9,DE\n' 2001:db8::/120 --where country=NL
reads "DB-IP's cities" '192.0.2.0,192.0.2.3,AS,JP,Tokyo\n203.0.113.0,203.0.113.9,OC,AS,Manua\n' \
	192.0.2.0/30 --where country=JP
tor='# GeoIP\n3221225984,3221226239,NL\n3405803776,3405804031,??\n'
reads "Tor's integers" "$tor" 192.0.2.0/24 --where country=NL
rejects 'integer ranges without --where' "$tor" 'integer ranges.*--where'
reads 'IP2Location' '"0","281470681743359","-","-"\n"281473902969344","281473902969599","NL","A"
"42540766411282592856903984951653826560","42540766411282592856903984951653826561","NL","A"\n' \
	'192.0.2.0/24 2001:db8::/127' --where country=NL
reads "IP2Location's AS numbers" '"3221225984","3221226239","192.0.2.0/24","64500","A"\n' 192.0.2.0/24 \
	--where asn=64500
reports 'an integer past the last address' "3221225984,3221226239,NL\n1,$(printf %040d 0 | tr 0 9),NL\n" \
	192.0.2.0/24 'list:2: ' --where country=NL

python3 "$TOP/selftests/import/mmdb.py" 192.0.2.0/25=NL=64500 192.0.2.128/25=DE=64500 2001:db8::/32=NL=64501 \
	203.0.113.0/24=FR=64502 >list
check 'MMDB by country' gives '192.0.2.0/25 2001:db8::/32' --where country=nl list
check 'MMDB by AS' gives 192.0.2.0/24 --where asn=AS64500 list
check 'MMDB by a path' gives 192.0.2.128/25 --where country.iso_code=DE list
check 'MMDB from a pipe, compressed' gives 2001:db8::/32 --where asn=64501 - < <(gzip <list)
check 'MMDB without --where' refused 'MMDB.*--where' list
check 'a country that an MMDB lacks' refused 'DE, FR, NL' --where country=BE list
check 'a cut MMDB' refused 'MMDB.*truncated' --where country=NL - < <(head -c 700 list)
