# Compares the JSON of "sampctl snapshot --values" with $gdb, the text of gdb's "info
# args" for each frame of each thread. Prints a line for each value that differs, and
# "TGID KNOWN ALL" for each process.

# Numbers the calls of each function in each thread, and keys the values by that.
def by_key:
	reduce .[] as $frame ({calls: {}, values: {}};
		"\($frame.tid) \($frame.function)" as $function |
		.calls[$function] += 1 |
		.calls[$function] as $call |
		reduce $frame.arguments[] as $argument (.;
			.values["\($function) \($call) \($argument.name)"] = $argument.value)) |
	.values;

def gdb_frames:
	reduce ($gdb | split("\n")[]) as $line ({frames: []};
		if $line | startswith("Thread ") then
			.tid = ($line | capture("LWP (?<tid>[0-9]+)").tid)
		elif $line | startswith("#") then
			.frames += [{tid, arguments: [], function:
				($line | split(" (")[0] | split(" ")[-1])}]
		elif $line | contains(" = ") then
			.frames[-1].arguments +=
				[$line | split(" = ") | {name: .[0], value: (.[1:] | join(" = "))}]
		else . end) |
	.frames;

def our_frames:
	[.[] | .tid as $tid | .user_stack[] | select(.arguments) | {$tid, function, arguments}];

# gdb adds the text that a pointer leads to, and a character for every small number.
def words:
	gsub("(?<address>0x[0-9a-f]+( <[^>]*>)?) \"[^\"]*\""; .address) |
	gsub(" '\\\\[0-7a-z]+'"; "") |
	gsub("<(optimized out|unavailable|not shown)>"; "?") |
	[splits("[{}, ]+")];

def same_word($theirs):
	. == "?" or . == $theirs or
	(test("^-?[0-9]+[.]") and tonumber == ($theirs | tonumber? // null));

def same($theirs):
	words as $a | ($theirs // "" | words) as $b |
	($a | length) == ($b | length) and
	all(range($a | length); . as $i | $a[$i] | same_word($b[$i]));

(gdb_frames | by_key) as $theirs |
[.snapshots[0].stacks[].threads[]] | group_by(.tgid)[] |
.[0].tgid as $tgid |
(our_frames | by_key | to_entries) as $ours |
($ours | map(select(.value))) as $known |
($known[] | $theirs[.key] as $their | select(.value | . == $their or same($their) | not) |
	"differs: \(.key) is \(.value), but gdb has \($their)"),
"\($tgid) \($known | length) \($ours | length)"
