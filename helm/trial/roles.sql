-- Countersign's database and its three roles. Run it once in psql, as a superuser, with the variables
-- owner_password, server_password and gateway_password, as docs/kubernetes.md shows.
-- With --set database=NAME, the roles are NAME_owner, NAME_server and NAME_gateway.
\set ON_ERROR_STOP on
\if :{?database}
\else
  \set database countersign
\endif
\set owner :database _owner
\set server :database _server
\set gateway :database _gateway

begin;
create role :"owner" login nosuperuser nobypassrls password :'owner_password';
create role :"server" login nosuperuser nobypassrls password :'server_password';
create role :"gateway" login nosuperuser nobypassrls password :'gateway_password';
commit;

-- Other locales may sort differently after an upgrade, which breaks indexes.
create database :"database" owner :"owner" template template0 encoding 'UTF8' locale 'C';
revoke all on database :"database" from public;
grant connect on database :"database" to :"server", :"gateway";

\connect :"database"
alter schema public owner to :"owner";
revoke create on schema public from public;
