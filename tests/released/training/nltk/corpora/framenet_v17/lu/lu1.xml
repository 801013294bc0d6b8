<lexUnit xmlns="http://framenet.icsi.berkeley.edu">
<FE type="Core" name="Thanker"/><FE type="Core" name="Helper"/>
<FERealization>
<pattern total="3"><valenceUnit PT="NP" FE="Thanker" GF="Ext"/></pattern>
<pattern total="3"><valenceUnit PT="NP" FE="Helper" GF="Obj"/></pattern>
</FERealization>
</lexUnit>
