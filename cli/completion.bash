# shellcheck shell=bash
# Completion for bash. Commands, flags and choices are read from the program's own help.

# _seaheat_choices PROGRAM WORD... prints what may stand in place of the last word.
_seaheat_choices() {
    local program=$1 word
    shift
    # `seaheat job` takes another command after "--".
    for word in "${@:1:$#-1}"; do
        if [[ $word == -- ]]; then
            while [[ $1 != -- ]]; do shift; done
            shift
            break
        fi
    done
    if (($# == 1)); then
        "$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'
        echo --help --version
        return
    fi
    local previous=${*:$#-1:1} list='\([a-z0-9]\+\(|[a-z0-9]\+\)\+\)' pattern
    if [[ ${!#} == -* ]]; then
        pattern='^  \(-.,\|   \) \(--[a-z0-9-]\+\).*/\2'
    elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
        pattern="^ .* $previous=$list .*/\\1"
    elif (($# == 2)); then
        pattern="^Usage: seaheat [a-z]* $list.*/\\1"
    else
        return
    fi
    "$program" "$1" --help | sed -n "s/$pattern/p" | tr '|' ' '
}

_seaheat() {
    local words=() word
    # bash splits --layout=cf into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        [[ $word == = ]] || words+=("$word")
    done
    [[ $word != = ]] || words+=("")
    local choices
    choices=$(_seaheat_choices "${1/#\~/$HOME}" "${words[@]}" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "${words[${#words[@]} - 1]}")
}

complete -o default -F _seaheat seaheat
