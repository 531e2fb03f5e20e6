export { Button, FileButton } from "./Button";
export { Dialog } from "./Dialog";
export { NumberField, SelectField, Switch, TextField } from "./fields";
export { Icon, type IconName } from "./Icon";
export { Badge, Card, Notice, Page, Tabs } from "./layout";
export { Empty, ErrorState, Loading, Spinner } from "./states";
export { toast } from "./Toasts";
