<users><user name="root" code="9921" role="probe-marker"/><user name="Ann Lee" code="17" role="editor"/></users>
