<luIndex xmlns="http://framenet.icsi.berkeley.edu"><lu ID="1" name="thank.v"/></luIndex>
